// Rays, and what they find.
#pragma once

#include "kernel/bvh/bvh.h"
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
  /// From 0 as the shutter opens to 1 as it closes. All the rays of a path have the same.
  F time = 0;
};

using Ray = RayOf<float>;

/// In double precision, so that the result is rounded once. Distances along the ray stay as they were.
RW_KERNEL Ray to_object(const Instance& instance, const Ray& ray) {
  const auto through = [&](const Transform& transform) {
    return Ray{to_float(transform.point(to_double(ray.origin))), ray.t_max,
               to_float(transform.vector(to_double(ray.direction))), ray.time};
  };
  return instance.stays() ? through(instance.to_object) : through(instance.to_object_at(ray.time));
}

/// A direction's components are kept above this share of the largest, so that their inverses stay finite.
inline constexpr float kLeastSlope = 0x1p-50F;

/// A plane's distance is plane * inverse - origin * inverse, which is fast but cancels. Moving the second
/// term by this share of itself, outwards, covers that and the rounding of an origin carried into an
/// instance.
inline constexpr float kOriginSlack = rounding_error<float>(4);

/// Covers the errors relative to the distance, the triangle test's included (Ize 2013).
inline constexpr float kFarSlack = 1 + rounding_error<float>(12);

/// Just enough to find the nearest surface again. Its (u, v) are worked out then, once and in double
/// precision.
struct alignas(16) Hit {
  float t = kInfinity;
  NodeRef leaf = NodeRef::none();
  /// Which of the leaf's triangles.
  uint32_t lane = 0;
  uint32_t instance = kNone;

  RW_KERNEL bool found() const { return leaf != NodeRef::none(); }
};

}  // namespace raywright
