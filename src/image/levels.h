// Between numbers from 0 to 1 and the 8-bit levels that files hold.
#pragma once

#include <array>
#include <string>

#include "image/color.h"

namespace raywright {

/// The nearest; 0 for NaN.
inline uint8_t to_level(float value) {
  return static_cast<uint8_t>(std::lrint(std::min(std::max(0.0F, value), 1.0F) * 255));
}

inline Rgba8 to_levels(Color encoded, float alpha = 1) {
  return {to_level(encoded.x), to_level(encoded.y), to_level(encoded.z), to_level(alpha)};
}

/// The linear value of each level.
using LevelTable = std::array<float, 256>;
const LevelTable& level_values(bool is_srgb);

inline Rgba to_linear(Rgba8 pixel) {
  const LevelTable& values = level_values(true);
  return {{values[pixel.r], values[pixel.g], values[pixel.b]}, static_cast<float>(pixel.a) / 255};
}

/// "#rrggbb", in sRGB.
std::string hex_code(Color color);

}  // namespace raywright
