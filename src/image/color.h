// Colours. A Color is linear, with the primaries of sRGB.
#pragma once

#include "math/vector.h"

namespace raywright {

using Color = Vec3f;

/// Linear colour, not multiplied by its alpha unless the holder says so.
struct Rgba {
  Color color;
  float alpha = 1;

  bool operator==(const Rgba&) const = default;
  RW_KERNEL friend Rgba operator+(Rgba a, Rgba b) { return {a.color + b.color, a.alpha + b.alpha}; }
  RW_KERNEL friend Rgba operator-(Rgba a, Rgba b) { return {a.color - b.color, a.alpha - b.alpha}; }
  RW_KERNEL friend Rgba operator*(Rgba a, float s) { return {a.color * s, a.alpha * s}; }
};

/// A pixel as picture files store it: sRGB-encoded colour, not multiplied by its alpha.
struct Rgba8 {
  uint8_t r = 0, g = 0, b = 0, a = 255;

  bool operator==(const Rgba8&) const = default;
};

template <typename F = float>
RW_KERNEL constexpr F luminance(Vec3<F> c) {
  return 0.2126F * c.x + 0.7152F * c.y + 0.0722F * c.z;
}

template <typename F>
RW_KERNEL F srgb_to_linear(F encoded) {
  return pick(encoded <= 0.04045F, encoded / 12.92F, pow((encoded + 0.055F) / 1.055F, F(2.4F)));
}

RW_KERNEL float linear_to_srgb(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

RW_KERNEL Color srgb_to_linear(Color encoded) {
  return {srgb_to_linear(encoded.x), srgb_to_linear(encoded.y), srgb_to_linear(encoded.z)};
}

RW_KERNEL Color linear_to_srgb(Color linear) {
  return {linear_to_srgb(linear.x), linear_to_srgb(linear.y), linear_to_srgb(linear.z)};
}

/// From sRGB written as 0xRRGGBB.
inline Color hex_color(uint32_t rgb) {
  const auto channel = [&](int shift) { return static_cast<float>((rgb >> shift) & 0xff) / 255; };
  return srgb_to_linear(Color{channel(16), channel(8), channel(0)});
}

}  // namespace raywright
