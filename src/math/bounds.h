// Axis-aligned boxes.
#pragma once

#include "math/vector.h"

namespace raywright {

/// Empty until it is extended.
template <typename T>
struct Bounds {
  Vec3<T> lower = Vec3<T>::all(kInfinityOf<T>);
  Vec3<T> upper = Vec3<T>::all(-kInfinityOf<T>);

  RW_KERNEL void extend(Vec3<T> point) { extend(Bounds{point, point}); }
  RW_KERNEL void extend(const Bounds& other) {
    lower = min(lower, other.lower);
    upper = max(upper, other.upper);
  }

  RW_KERNEL bool empty() const { return !(lower.x <= upper.x && lower.y <= upper.y && lower.z <= upper.z); }
  RW_KERNEL Vec3<T> size() const { return upper - lower; }
  RW_KERNEL Vec3<T> center() const { return (lower + upper) / T{2}; }

  /// To its nearest point, and to its farthest.
  T distance_to(Vec3<T> point) const { return length(max(max(lower - point, point - upper), Vec3<T>{})); }
  T reach_from(Vec3<T> point) const { return length(max(abs(lower - point), abs(upper - point))); }

  /// Bits 0, 1 and 2 of `index` pick the upper side in x, y and z.
  RW_KERNEL Vec3<T> corner(int index) const {
    return {(index & 1) != 0 ? upper.x : lower.x, (index & 2) != 0 ? upper.y : lower.y,
            (index & 4) != 0 ? upper.z : lower.z};
  }

  bool operator==(const Bounds&) const = default;
};

template <typename T>
RW_KERNEL Bounds<T> overlap(const Bounds<T>& a, const Bounds<T>& b) {
  const Bounds<T> common{max(a.lower, b.lower), min(a.upper, b.upper)};
  return common.empty() ? Bounds<T>{} : common;
}

using Bounds3f = Bounds<float>;
using Bounds3d = Bounds<double>;

/// A single-precision box that holds all of `box`.
inline Bounds3f round_outwards(const Bounds3d& box) {
  Bounds3f rounded{to_float(box.lower), to_float(box.upper)};
  for (int axis = 0; axis < 3; ++axis) {
    rounded.lower[axis] = std::nextafter(rounded.lower[axis], -kInfinity);
    rounded.upper[axis] = std::nextafter(rounded.upper[axis], kInfinity);
  }
  return rounded;
}

}  // namespace raywright
