// Reading images between their pixels.
#pragma once

#include <array>
#include <span>

#include "image/image.h"
#include "scene/material.h"

namespace raywright {

/// The two pixels on either side of a coordinate, and the weight of the second.
struct PixelPair {
  int first, second;
  float weight;

  /// `unit` is in [0, 1] across `count` pixels, which repeat.
  RW_KERNEL static PixelPair wrapped(float unit, int count) {
    const float place = unit * static_cast<float>(count) + 0.5F;
    const int second = static_cast<int>(place);
    return {second == 0 ? count - 1 : second - 1, second == count ? 0 : second,
            place - static_cast<float>(second)};
  }

  RW_KERNEL static PixelPair clamped(float unit, int count) {
    const float place = unit * static_cast<float>(count) + 0.5F;
    const int second = static_cast<int>(place);
    return {std::max(second - 1, 0), std::min(second, count - 1), place - static_cast<float>(second)};
  }
};

template <typename PixelAt>
RW_KERNEL auto bilinear(PixelPair columns, PixelPair rows, const PixelAt& pixel) {
  const auto across = [&](int y) {
    return mix(pixel(columns.first, y), pixel(columns.second, y), columns.weight);
  };
  return mix(across(rows.first), across(rows.second), rows.weight);
}

/// The value of each 8-bit level.
using LevelTable = std::array<float, 256>;

struct TextureView {
  TextureLayout layout{};
  /// Without pixels, it is a checker.
  std::span<const Rgba8> pixels{};
  Size size{};
  std::array<Color, 2> checker{};

  /// `levels` decode all channels but alpha.
  RW_KERNEL Rgba at(Vec2f uv, const LevelTable& levels) const {
    const Vec2f place = layout.origin + layout.u * uv.x + layout.v * uv.y;
    const float x = into_unit(place.x, layout.wrap_u);
    const float y = into_unit(place.y, layout.wrap_v);
    if (pixels.empty()) return {checker[(x < 0.5F) == (y < 0.5F) ? 0 : 1]};
    return bilinear(
        pair(x, size.width, layout.wrap_u), pair(1 - y, size.height, layout.wrap_v),
        [&](int column, int row) {
          const Rgba8 pixel = pixels[static_cast<size_t>(row) * size.width + column];
          return Rgba{{levels[pixel.r], levels[pixel.g], levels[pixel.b]}, static_cast<float>(pixel.a) / 255};
        });
  }

 private:
  RW_KERNEL static float into_unit(float x, TextureLayout::Wrap wrap) {
    if (wrap == TextureLayout::Wrap::kRepeat) x -= std::floor(x);
    if (wrap == TextureLayout::Wrap::kMirror) x = 1 - std::abs(x - 2 * std::floor(x / 2) - 1);
    return std::min(std::max(0.0F, x), 1.0F);
  }

  RW_KERNEL PixelPair pair(float unit, int count, TextureLayout::Wrap wrap) const {
    PixelPair pair = wrap == TextureLayout::Wrap::kRepeat ? PixelPair::wrapped(unit, count)
                                                          : PixelPair::clamped(unit, count);
    if (layout.nearest) pair.weight = pair.weight < 0.5F ? 0 : 1;
    return pair;
  }
};

}  // namespace raywright
