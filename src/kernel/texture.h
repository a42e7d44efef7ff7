// Reading images between their pixels.
#pragma once

#include <array>
#include <span>

#include "image/image.h"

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

/// The linear value of each 8-bit sRGB level.
using LevelTable = std::array<float, 256>;

struct TextureView {
  std::span<const Rgba8> pixels{};
  Size size{};

  RW_KERNEL bool empty() const { return pixels.empty(); }

  RW_KERNEL Color at(Vec2f uv, const LevelTable& linear) const {
    const auto repeated = [](float x) { return std::max(0.0F, x - std::floor(x)); };
    return bilinear(PixelPair::wrapped(repeated(uv.x), size.width),
                    PixelPair::wrapped(1 - repeated(uv.y), size.height), [&](int x, int y) {
                      const Rgba8 pixel = pixels[static_cast<size_t>(y) * size.width + x];
                      return Color{linear[pixel.r], linear[pixel.g], linear[pixel.b]};
                    });
  }
};

}  // namespace raywright
