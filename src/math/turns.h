// Trigonometry in whole turns, by polynomials: quicker than the library's, and the same on every machine.
#pragma once

#include "math/vector.h"

namespace raywright {

/// The sine of `turns` in [-1/4, 1/4], by its Taylor series; off by under 2e-7.
template <typename F>
RW_KERNEL F sine_of_small_turn(F turns) {
  const F x = turns * (2 * kPi);
  const F x2 = x * x;
  const F x4 = x2 * x2;
  const F tail = (1.0F / 120 - x2 * (1.0F / 5040)) + x4 * (1.0F / 362880 - x2 * (1.0F / 39916800));
  return x * ((1 - x2 * (1.0F / 6)) + x4 * tail);
}

/// The cosine and sine of `turns` in [0, 1].
template <typename F>
RW_KERNEL Vec2<F> on_circle(F turns) {
  const F from_half = 0.5F - turns;
  const F quarter_off = abs(from_half) - 0.25F;
  return {sine_of_small_turn(quarter_off), copysign(sine_of_small_turn(0.25F - abs(quarter_off)), from_half)};
}

/// atan2(y, x) in turns, in [-1/2, 1/2]; off by under 1e-7 (Abramowitz and Stegun, 4.4.49).
template <typename F>
RW_KERNEL F turns_of(F y, F x) {
  const F larger = max(abs(x), abs(y));
  const F z = min(abs(x), abs(y)) / max(larger, std::numeric_limits<float>::min());
  const F z2 = z * z;
  const F z4 = z2 * z2;
  const F low = (1 - 0.3333314528F * z2) + z4 * (0.1999355085F - 0.1420889944F * z2);
  const F high =
      (0.1065626393F - 0.0752896400F * z2) + z4 * (0.0429096138F - 0.0161657367F * z2 + 0.0028662257F * z4);
  const F eighth = z * (low + z4 * z4 * high) * (kInvPi / 2);
  // Mirrored about the diagonal, then the y axis, then the x axis, each by a sign and not a branch.
  const F quarter = 0.125F - copysign(0.125F - eighth, abs(x) - abs(y));
  return copysign(0.25F - copysign(0.25F - quarter, x), y);
}

}  // namespace raywright
