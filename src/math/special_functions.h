// Functions that <cmath> lacks, or has for one lane only.
#pragma once

#include "math/scalar.h"

namespace raywright {

/// The polynomial with these coefficients, the constant first.
template <typename F, typename... Higher>
RW_KERNEL F horner(F x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return constant + x * horner(x, higher...);
  }
}

/// Off by under 1e-6 (Abramowitz and Stegun, 7.1.26).
template <typename F>
RW_KERNEL F error_function(F x) {
  const F t = 1 / (1 + 0.3275911F * abs(x));
  const F tail = t * horner(t, 0.254829592F, -0.284496736F, 1.421413741F, -1.453152027F, 1.061405429F);
  return copysign(1 - tail * exp(-x * x), x);
}

/// Giles 2010, "Approximating the erfinv function". It stays finite at -1 and 1.
template <typename F>
RW_KERNEL F inverse_error_function(F x) {
  const F w = -log(max((1 - x) * (1 + x), F(0x1p-23F)));
  F ratio = horner(w - 2.5F, 1.50140941F, 0.246640727F, -0.00417768164F, -0.00125372503F, 0.00021858087F,
                   -4.39150654e-6F, -3.5233877e-6F, 3.43273939e-7F, 2.81022636e-8F);
  if (any(w >= 5)) {
    ratio = pick(w < 5, ratio,
                 horner(sqrt(w) - 3, 2.83297682F, 1.00167406F, 0.00943887047F, -0.0076224613F, 0.00573950773F,
                        -0.00367342844F, 0.00134934322F, 0.000100950558F, -0.000200214257F));
  }
  return ratio * x;
}

/// The modified Bessel function I0(x) over e^x, for x from 0 up (Abramowitz and Stegun, 9.8.1 and 9.8.2).
template <typename F>
RW_KERNEL F scaled_bessel_i0(F x) {
  const F small = min(x, F(3.75F)), large = max(x, F(3.75F));
  return pick(x < 3.75F,
              exp(-small) * horner(square(small * (1 / 3.75F)), 1.0F, 3.5156229F, 3.0899424F, 1.2067492F,
                                   0.2659732F, 0.0360768F, 0.0045813F),
              horner(3.75F / large, 0.39894228F, 0.01328592F, 0.00225319F, -0.00157565F, 0.00916281F,
                     -0.02057706F, 0.02635537F, -0.01647633F, 0.00392377F) /
                  sqrt(large));
}

}  // namespace raywright
