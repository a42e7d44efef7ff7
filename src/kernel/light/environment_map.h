// Light from infinitely far away: a picture of all directions.
#pragma once

#include <span>

#include "image/image.h"
#include "image/sphere_mapping.h"
#include "kernel/light/light_sample.h"
#include "math/warp.h"

namespace raywright {

struct EnvironmentMapLight {
  Color color{};
  std::span<const Color> pixels{};
  Size size{};
  SphereMapping mapping = SphereMapping::kEquirectangular;
  /// The map's own.
  Frame<float> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  /// The grid that directions are drawn from: a table of its rows, and one of each row's cells. It is empty
  /// if the light is even.
  Size grid{};
  std::span<const TableCell> rows{}, cells{};

  RW_KERNEL bool sampled() const { return !rows.empty(); }

  /// `direction` has unit length.
  template <typename F = float>
  RW_KERNEL LightSampleOf<F> along(Vec3<F> direction) const {
    const Vec3<F> own = spread<F>(axes).to_local(direction);
    const Vec2<F> place = place_in_map(mapping, own);
    if (!sampled()) return {direction, radiance_at(place), 0};
    const auto row = cell_at(place.y, grid.height);
    const F chance = chance_at(rows.data(), row) *
                     chance_at(cells.data(), row * (grid.width + 1) + cell_at(place.x, grid.width));
    return {direction, radiance_at(place), pdf_of(chance, own)};
  }

  template <typename F = float>
  RW_KERNEL LightSampleOf<F> sample(Vec2<F> u) const {
    F chance = 1;
    const auto row = draw_cell(rows.data(), Like<int, F>(0), grid.height, u.y, chance);
    const auto column = draw_cell(cells.data(), row * (grid.width + 1), grid.width, u.x, chance);
    const Vec2<F> place{(convert<float>(column) + u.x) / static_cast<float>(grid.width),
                        (convert<float>(row) + u.y) / static_cast<float>(grid.height)};
    const Vec3<F> own = direction_in_map(mapping, place);
    return {spread<F>(axes).to_world(own), radiance_at(place), pdf_of(chance, own)};
  }

 private:
  template <typename F>
  RW_KERNEL Vec3<F> radiance_at(Vec2<F> place) const {
    using Index = Like<int, F>;
    const auto [width, height] = size;
    const auto pixel = [&](Index column, Index row) {
      const Index start = (row * size.width + column) * 3;
      const float* channels = &pixels.front().x;
      return Vec3<F>{gather(channels, start), gather(channels + 1, start), gather(channels + 2, start)};
    };
    // Its edges meet in no simple way, and pbrt does not interpolate either.
    if (mapping == SphereMapping::kEqualArea)
      return spread<F>(color) * pixel(cell_at(place.x, width), cell_at(place.y, height));
    // From half a pixel before the first.
    const F x = place.x * static_cast<float>(width) + 0.5F;
    const F y = mapping == SphereMapping::kPoleToPole ? place.y * static_cast<float>(height - 1) + 1
                                                      : place.y * static_cast<float>(height) + 0.5F;
    const Index right = cell_at(x * (1.0F / static_cast<float>(width + 1)), width + 1),
                below = cell_at(y * (1.0F / static_cast<float>(height + 1)), height + 1);
    const Index first = pick(right > 0, right - 1, Index(width - 1)),
                second = pick(right < width, right, Index(0));
    const auto along_row = [&](Index row) {
      return mix(pixel(first, row), pixel(second, row), max(x - convert<float>(right), F(0)));
    };
    const Vec3<F> blend = mix(along_row(max(below - 1, Index(0))), along_row(min(below, Index(height - 1))),
                              max(y - convert<float>(below), F(0)));
    return spread<F>(color) * max(blend, Vec3<F>{});
  }

  template <typename F>
  RW_KERNEL F pdf_of(F chance, Vec3<F> own_direction) const {
    const F solid_angle = solid_angle_in_map(mapping, own_direction);
    return pick(solid_angle > 0, chance * static_cast<float>(grid.width * grid.height) / solid_angle, F(0));
  }
};

}  // namespace raywright
