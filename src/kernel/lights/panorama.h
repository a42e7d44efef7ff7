// Light from infinitely far away: an equirectangular image.
#pragma once

#include <span>

#include "kernel/lights/incoming.h"
#include "kernel/texture.h"
#include "math/warp.h"

namespace raywright {

struct PanoramaLight {
  Color color{};
  std::span<const Color> pixels{};
  Size size{};
  /// In turns about y, in [0, 1).
  float rotation = 0;

  /// The grid that directions are drawn from: a table of its rows, and one of each row's cells. It is empty
  /// if the light is even.
  Size grid{};
  std::span<const TableCell> rows{}, cells{};

  RW_KERNEL bool sampled() const { return !rows.empty(); }

  /// `direction` has unit length.
  RW_KERNEL IncomingLight along(Vec3f direction) const {
    const float sine = std::sqrt(square(direction.x) + square(direction.z));
    const Vec2f place{wrap(turns_of(direction.x, -direction.z) + 0.5F + rotation),
                      2 * turns_of(sine, direction.y)};
    if (!sampled()) return {direction, radiance_at(place), 0};
    const auto cell = [](float unit, int count) {
      return std::min(static_cast<int>(unit * static_cast<float>(count)), count - 1);
    };
    return {direction, radiance_at(place),
            density_of(cell(place.x, grid.width), cell(place.y, grid.height), sine)};
  }

  RW_KERNEL IncomingLight sample(Vec2f u) const {
    const uint32_t row = sample_table(rows, u.y);
    const uint32_t column = sample_table(cells_of(row), u.x);
    const Vec2f place{(static_cast<float>(column) + u.x) / static_cast<float>(grid.width),
                      (static_cast<float>(row) + u.y) / static_cast<float>(grid.height)};
    const Vec2f around = on_circle(wrap(place.x - rotation + 1));
    const Vec2f down = on_circle(place.y / 2);
    return {
        {-down.y * around.y, down.x, down.y * around.x}, radiance_at(place), density_of(column, row, down.y)};
  }

 private:
  /// From [0, 2).
  RW_KERNEL static float wrap(float turns) { return turns - static_cast<float>(static_cast<int>(turns)); }

  RW_KERNEL std::span<const TableCell> cells_of(size_t row) const {
    return cells.subspan(row * (grid.width + 1), grid.width + 1);
  }

  RW_KERNEL Color radiance_at(Vec2f place) const {
    return color * bilinear(PixelPair::wrapped(place.x, size.width), PixelPair::clamped(place.y, size.height),
                            [&](int x, int y) { return pixels[static_cast<size_t>(y) * size.width + x]; });
  }

  RW_KERNEL float density_of(uint32_t column, uint32_t row, float sine) const {
    const float chance = chance_of(rows, row) * chance_of(cells_of(row), column);
    return sine > 0 ? chance * static_cast<float>(grid.width * grid.height) / (2 * kPi * kPi * sine) : 0;
  }
};

}  // namespace raywright
