// Constants and small functions of one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

// Marks a function that runs once a ray: it may not allocate, throw or call through a pointer, so that a GPU
// can compile it too.
#ifdef __CUDACC__
#define RW_KERNEL __host__ __device__ inline
#else
#define RW_KERNEL inline
#endif

namespace raywright {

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
  return std::sqrt(std::max(x, T{0}));
}

template <typename Value, typename T>
RW_KERNEL constexpr Value mix(Value a, Value b, T weight_of_b) {
  return a + (b - a) * weight_of_b;
}

template <typename T>
RW_KERNEL constexpr T smoothstep(T from, T to, T x) {
  const T t = std::clamp((x - from) / (to - from), T{0}, T{1});
  return t * t * (3 - 2 * t);
}

RW_KERNEL constexpr double radians(double degrees) {
  return degrees * (std::numbers::pi / 180);
}

}  // namespace raywright
