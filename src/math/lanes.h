// What code that is a template over its number type F may do with one. F is a float, or a SIMD register with
// a float in each lane. Such code calls these functions unqualified, and picks where other code would branch.
// These are the versions for one lane; kernel/simd/ has the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "math/kernel.h"

namespace raywright {

template <typename T, typename F>
struct InLanesOf {
  using Type = T;
};

/// A T in each of F's lanes. T is a number, a bool, a pointer, or an array or a template S<float> of those.
template <typename T, typename F>
using Like = typename InLanesOf<T, F>::Type;

/// In which lanes something holds.
template <typename F>
using MaskOf = Like<bool, F>;

template <typename F>
inline constexpr int kLanesOf = sizeof(F) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)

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

/// From 0 up. The argument is only for its type.
RW_KERNEL constexpr int lane_numbers(int /*like*/) {
  return 0;
}

/// Before going back to code that is compiled for any processor, whose instructions stall if the upper halves
/// of AVX's registers are in use. g++ 12 clears them itself, but not after a call that took a register as an
/// argument. The argument is only for its type.
RW_KERNEL void release_registers(bool /*like*/) {}

template <typename Visit>
RW_KERNEL void for_each_lane(bool lanes, const Visit& visit) {
  if (lanes) visit(0);
}

template <typename T>
RW_KERNEL T lane_of(const T& value, int /*lane*/) {
  return value;
}

template <typename T>
RW_KERNEL void set_lane(T& all, int /*lane*/, const T& value) {
  all = value;
}

/// In the other lanes, a copy of the first of these. There must be one.
template <typename T>
RW_KERNEL T filled(bool /*lanes*/, const T& value) {
  return value;
}

/// `value_in(lane)` in those lanes, and zeros in the rest. For what only scalar code can work out.
template <typename ValueIn>
RW_KERNEL auto per_lane(bool lanes, const ValueIn& value_in) {
  return lanes ? value_in(0) : decltype(value_in(0)){};
}

/// Calls `visit(key, lanes)` once for each pointer or number that any of the lanes has.
template <typename Key, typename Visit>
RW_KERNEL void for_each_distinct(bool lanes, Key key, const Visit& visit) {
  if (lanes) visit(key, true);
}

/// `value_of(key)` in each lane. It is called once for each distinct key, so it is quickest where there are
/// few.
template <typename Key, typename ValueOf>
RW_KERNEL auto look_up(Key key, const ValueOf& value_of) {
  return value_of(key);
}

template <typename T>
RW_KERNEL T gather(const T* base, int index) {
  return base[index];
}

/// Two floats that stand side by side, at `base + 2 * index`.
RW_KERNEL std::pair<float, float> gather_pair(const float* base, int index) {
  return {base[2 * ptrdiff_t{index}], base[2 * ptrdiff_t{index} + 1]};
}

/// For a struct of four words or more.
template <typename T>
RW_KERNEL T gather_struct(const T* base, int index) {
  return base[index];
}

/// Writes those lanes one after another, and returns how many. There must be room for one more.
template <typename T>
RW_KERNEL size_t append_lanes(bool lanes, const T& value, T* out) {
  *out = value;
  return lanes ? 1 : 0;
}

}  // namespace raywright
