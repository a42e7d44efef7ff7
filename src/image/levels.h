// Between numbers from 0 to 1 and the 8-bit levels that files hold.
#pragma once

#include <array>
#include <string>

#include "image/color.h"

namespace raywright {

/// The nearest; 0 for NaN.
inline uint8_t to_level(float value) {
  return static_cast<uint8_t>(std::lround(std::min(std::max(0.0F, value), 1.0F) * 255));
}

inline Rgba8 to_levels(Color encoded, float alpha = 1) {
  return {to_level(encoded.x), to_level(encoded.y), to_level(encoded.z), to_level(alpha)};
}

inline Rgba to_linear(Rgba8 pixel) {
  static const std::array<float, 256> kLinear = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = srgb_to_linear(static_cast<float>(i) / 255);
    return table;
  }();
  return {{kLinear[pixel.r], kLinear[pixel.g], kLinear[pixel.b]}, static_cast<float>(pixel.a) / 255};
}

/// "#rrggbb", in sRGB.
std::string hex_code(Color color);

}  // namespace raywright
