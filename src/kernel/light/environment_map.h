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
  /// if the light is even. Where pixels are interpolated, a sample is spread around its cell's centre by a
  /// tent, so that the pdf is interpolated likewise, and follows even a sun of one pixel.
  Size grid{};
  std::span<const TableCell> rows{}, cells{};
  /// Each cell's chance in the whole grid.
  std::span<const float> chances{};

  RW_KERNEL bool sampled() const { return !rows.empty(); }

  /// `direction` has unit length.
  template <typename F = float>
  RW_KERNEL LightSampleOf<F> along(Vec3<F> direction) const {
    const Vec3<F> own = spread<F>(axes).to_local(direction);
    const Vec2<F> place = place_in_map(mapping, own);
    if (!sampled()) return {direction, radiance_at(place), 0};
    return {direction, radiance_at(place), pdf_at(place, own)};
  }

  template <typename F = float>
  RW_KERNEL LightSampleOf<F> sample(Vec2<F> u) const {
    F chance = 1;
    const auto row = draw_cell(rows.data(), Like<int, F>(0), grid.height, u.y, chance);
    const auto column = draw_cell(cells.data(), row * (grid.width + 1), grid.width, u.x, chance);
    if (is_interpolated()) u = {sample_tent(u.x) + 0.5F, sample_tent(u.y) + 0.5F};
    const F x = (convert<float>(column) + u.x) / static_cast<float>(grid.width);
    const F y = abs((convert<float>(row) + u.y - pole_margin()) / rows_spanned(grid));
    const Vec2<F> place{x - floor(x), min(y, 2 - y)};
    const Vec3<F> own = direction_in_map(mapping, place);
    return {spread<F>(axes).to_world(own), radiance_at(place), pdf_at(place, own)};
  }

  /// An equal-area map's edges meet in no simple way, and pbrt does not interpolate it either.
  RW_KERNEL bool is_interpolated() const { return mapping != SphereMapping::kEqualArea; }
  /// How much of the first row, and of the last, lies beyond its pole.
  RW_KERNEL float pole_margin() const { return mapping == SphereMapping::kPoleToPole ? 0.5F : 0; }
  RW_KERNEL float rows_spanned(Size of) const { return static_cast<float>(of.height) - 2 * pole_margin(); }

 private:
  /// Of a picture of that size, whose pixels `value_at(index)` gives.
  template <typename F, typename ValueAt>
  RW_KERNEL auto interpolated(Size of, Vec2<F> place, const ValueAt& value_at) const {
    using Index = Like<int, F>;
    const auto [width, height] = of;
    if (!is_interpolated()) return value_at(cell_at(place.y, height) * width + cell_at(place.x, width));
    // From half a pixel before the first.
    const F x = place.x * static_cast<float>(width) + 0.5F;
    const F y = place.y * rows_spanned(of) + (pole_margin() + 0.5F);
    const Index right = cell_at(x * (1.0F / static_cast<float>(width + 1)), width + 1),
                below = cell_at(y * (1.0F / static_cast<float>(height + 1)), height + 1);
    const Index first = pick(right > 0, right - 1, Index(width - 1)),
                second = pick(right < width, right, Index(0));
    const auto along_row = [&](Index row) {
      return mix(value_at(row * of.width + first), value_at(row * of.width + second),
                 max(x - convert<float>(right), F(0)));
    };
    return mix(along_row(max(below - 1, Index(0))), along_row(min(below, Index(height - 1))),
               max(y - convert<float>(below), F(0)));
  }

  template <typename F>
  RW_KERNEL Vec3<F> radiance_at(Vec2<F> place) const {
    const Vec3<F> blend = interpolated(size, place, [&](Like<int, F> index) {
      const float* channels = &pixels.front().x;
      return Vec3<F>{gather(channels, index * 3), gather(channels + 1, index * 3),
                     gather(channels + 2, index * 3)};
    });
    return spread<F>(color) * max(blend, Vec3<F>{});
  }

  template <typename F>
  RW_KERNEL F pdf_at(Vec2<F> place, Vec3<F> own_direction) const {
    const F chance =
        interpolated(grid, place, [&](Like<int, F> index) { return gather(chances.data(), index); });
    const F solid_angle = solid_angle_in_map(mapping, own_direction);
    return pick(solid_angle > 0 && chance > 0,
                chance * static_cast<float>(grid.width) * rows_spanned(grid) / solid_angle, F(0));
  }
};

}  // namespace raywright
