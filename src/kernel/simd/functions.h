// The functions of <cmath> that the kernel needs, in each lane. They are within a few roundings of the true
// value.
#pragma once

#include "kernel/simd/wide.h"

namespace raywright::RW_ISA {

inline Floats sqrt(Floats x) {
  return Floats(root(x.lanes));
}

inline Floats floor(Floats x) {
  return Floats(round_down(x.lanes));
}

inline Floats copysign(Floats size, Floats sign) {
  constexpr uint32_t kSign = 1U << 31;
  return std::bit_cast<Floats>((std::bit_cast<Words>(size) & ~kSign) | (std::bit_cast<Words>(sign) & kSign));
}

inline Floats abs(Floats x) {
  return copysign(x, 0);
}

/// e^x is power * (1 + rest). Below the range of floats, the power is 0.
struct Exponential {
  Floats power, rest;

  explicit Exponential(Floats x) {
    // The first part of ln 2 has so few bits that its multiples are exact (Cody and Waite 1980).
    constexpr float kLn2High = 355.0F / 512, kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);
    x = min(max(Floats(-88), x), 88);
    const Floats twos = floor(x * std::numbers::log2e_v<float> + 0.5F);
    const Floats r = x - twos * kLn2High - twos * kLn2Low;
    power = std::bit_cast<Floats>((Ints(twos) + 127) << 23);
    Floats series = 1;
    for (int n = 7; n > 1; --n) series = 1 + series * r * (1.0F / static_cast<float>(n));
    rest = series * r;
  }
};

inline Floats exp(Floats x) {
  const auto [power, rest] = Exponential(x);
  return power + power * rest;
}

inline Floats expm1(Floats x) {
  const auto [power, rest] = Exponential(x);
  return (power - 1) + power * rest;
}

/// Of a positive normal number, by the series of 2 atanh((m - 1) / (m + 1)), with m within a factor of √2
/// of 1.
inline Floats log(Floats x) {
  constexpr auto kRootOfHalf = std::bit_cast<uint32_t>(std::numbers::sqrt2_v<float> / 2);
  const Ints twos = Ints(std::bit_cast<Words>(x) - kRootOfHalf) >> 23;
  const auto m = std::bit_cast<Floats>(std::bit_cast<Words>(x) - (Words(twos) << 23));
  const Floats s = (m - 1) / (m + 1);
  Floats series = 0;
  for (int n = 9; n > 0; n -= 2) series = series * s * s + 2.0F / static_cast<float>(n);
  return s * series + Floats(twos) * std::numbers::ln2_v<float>;
}

/// Of a base that is not negative.
inline Floats pow(Floats base, Floats exponent) {
  return pick(base > 0 || exponent == 0, exp(exponent * log(base)), 0);
}

}  // namespace raywright::RW_ISA
