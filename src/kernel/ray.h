// Rays, and what they find.
#pragma once

#include "kernel/bvh.h"
#include "math/vector.h"

namespace raywright {

/// The points origin + t * direction, for 0 < t < t_max. There is no lower bound to tune: a ray that leaves a
/// surface starts just outside that surface's error bound.
template <typename F>
struct alignas(alignof(F) > 32 ? alignof(F) : 32) RayOf {
  Vec3<F> origin;
  F t_max = kInfinity;
  /// Of any length.
  Vec3<F> direction;
};

using Ray = RayOf<float>;

/// Just enough to find the nearest surface again.
struct alignas(16) Hit {
  float t = kInfinity;
  NodeRef leaf = NodeRef::none();
  /// Which of the leaf's triangles.
  uint32_t lane = 0;
  uint32_t instance = kNone;

  RW_KERNEL bool found() const { return leaf != NodeRef::none(); }
};

}  // namespace raywright
