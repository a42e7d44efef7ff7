// Trigonometry in whole turns, by polynomials: quicker than the library's, and the same on every machine.
#pragma once

#include "math/vector.h"

namespace raywright {

/// The sine of `turns` in [-1/4, 1/4], by its Taylor series; off by under 2e-7.
RW_KERNEL float sine_of_small_turn(float turns) {
  const float x = turns * (2 * kPi);
  const float x2 = x * x;
  const float x4 = x2 * x2;
  const float tail = (1.0F / 120 - x2 * (1.0F / 5040)) + x4 * (1.0F / 362880 - x2 * (1.0F / 39916800));
  return x * ((1 - x2 * (1.0F / 6)) + x4 * tail);
}

/// The cosine and sine of `turns` in [0, 1].
RW_KERNEL Vec2f on_circle(float turns) {
  const float from_half = 0.5F - turns;
  const float quarter_off = std::abs(from_half) - 0.25F;
  return {sine_of_small_turn(quarter_off),
          std::copysign(sine_of_small_turn(0.25F - std::abs(quarter_off)), from_half)};
}

/// atan2(y, x) in turns, in [-1/2, 1/2]; off by under 1e-7 (Abramowitz and Stegun, 4.4.49).
RW_KERNEL float turns_of(float y, float x) {
  const float larger = std::max(std::abs(x), std::abs(y));
  const float z = std::min(std::abs(x), std::abs(y)) / std::max(larger, std::numeric_limits<float>::min());
  const float z2 = z * z;
  const float z4 = z2 * z2;
  const float low = (1 - 0.3333314528F * z2) + z4 * (0.1999355085F - 0.1420889944F * z2);
  const float high =
      (0.1065626393F - 0.0752896400F * z2) + z4 * (0.0429096138F - 0.0161657367F * z2 + 0.0028662257F * z4);
  const float eighth = z * (low + z4 * z4 * high) * (kInvPi / 2);
  // Mirrored about the diagonal, then the y axis, then the x axis, each by a sign and not a branch.
  const float quarter = 0.125F - std::copysign(0.125F - eighth, std::abs(x) - std::abs(y));
  return std::copysign(0.25F - std::copysign(0.25F - quarter, x), y);
}

}  // namespace raywright
