// Constants and small functions of one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

#include "math/lanes.h"

namespace raywright {

// So that code which is a template over its number type can call these unqualified.
using std::abs;
using std::copysign;
using std::exp;
using std::expm1;
using std::floor;
using std::log;
using std::max;
using std::min;
using std::pow;
using std::sqrt;

template <typename T>
inline constexpr T kInfinityOf = std::numeric_limits<T>::infinity();
inline constexpr float kInfinity = kInfinityOf<float>;
inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInvPi = std::numbers::inv_pi_v<float>;
inline constexpr float kBelowOne = 0x1.fffffep-1F;

/// An index that refers to nothing.
inline constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

/// Bounds the relative error that `roundings` operations in T build up (Higham's gamma).
template <typename T>
RW_KERNEL constexpr T rounding_error(int roundings) {
  const T sum = static_cast<T>(roundings) * std::numeric_limits<T>::epsilon() / 2;
  return sum / (1 - sum);
}

template <typename T>
RW_KERNEL constexpr T square(T x) {
  return x * x;
}

/// The square root of a value that only rounding can have made negative.
template <typename T>
RW_KERNEL T safe_sqrt(T x) {
  return sqrt(max(x, T(0)));
}

template <typename Value, typename T>
RW_KERNEL constexpr Value mix(Value a, Value b, T weight_of_b) {
  return a + (b - a) * weight_of_b;
}

template <typename T>
RW_KERNEL constexpr T smoothstep(T from, T to, T x) {
  const T t = min(max((x - from) / (to - from), T(0)), T(1));
  return t * t * (3 - 2 * t);
}

RW_KERNEL constexpr double radians(double degrees) {
  return degrees * (std::numbers::pi / 180);
}

}  // namespace raywright
