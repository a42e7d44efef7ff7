// Constants and small functions of one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

// Marks a function that runs once a ray: it may not allocate, throw or call through a pointer, so that a GPU
// can compile it too. The second is for one that is defined in a .cpp file, which cuda/card.cu must include.
#ifdef __CUDACC__
#define RW_KERNEL __host__ __device__ inline
#define RW_KERNEL_CALL __host__ __device__ __noinline__
#else
#define RW_KERNEL inline
#define RW_KERNEL_CALL
#endif

// Before a short loop whose arrays a GPU should keep in registers.
#ifdef __CUDA_ARCH__
#define RW_UNROLL _Pragma("unroll")
#else
#define RW_UNROLL
#endif

namespace raywright {

// What is a template over a number type F serves for a float, and for a vector register with one in each lane
// (kernel/cpu/wide.h). Such code calls the functions below unqualified, and picks where other code would
// branch.
using std::abs;
using std::copysign;
using std::max;
using std::min;
using std::sqrt;

template <typename T, typename F>
struct InLanesOf {
  using Type = T;
};

/// A T in each of F's lanes.
template <typename T, typename F>
using Like = typename InLanesOf<T, F>::Type;

template <typename T, typename F>
RW_KERNEL constexpr Like<T, F> convert(F value) {
  return static_cast<Like<T, F>>(value);
}

template <typename T>
RW_KERNEL constexpr T pick(bool first, T one, T other) {
  return first ? one : other;
}

/// Whether it holds in some lane.
RW_KERNEL constexpr bool any(bool condition) {
  return condition;
}

template <typename T>
RW_KERNEL T gather(const T* base, int index) {
  return base[index];
}

/// Two floats that stand side by side, at `base + 2 * index`.
RW_KERNEL std::pair<float, float> gather_pair(const float* base, int index) {
  return {base[2 * ptrdiff_t{index}], base[2 * ptrdiff_t{index} + 1]};
}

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
  const T t = std::clamp((x - from) / (to - from), T{0}, T{1});
  return t * t * (3 - 2 * t);
}

RW_KERNEL constexpr double radians(double degrees) {
  return degrees * (std::numbers::pi / 180);
}

}  // namespace raywright
