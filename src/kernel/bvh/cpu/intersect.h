// The box, triangle and capsule tests, on eight lanes. The lanes may be eight rays or eight primitives.
#pragma once

#include "kernel/bvh/cpu/traversal.h"
#include "kernel/simd/eight_lanes.h"
#include "kernel/world.h"

namespace raywright::RW_ISA {

using Vector8 = std::array<Float8, 3>;

inline Float8 dot8(const Vector8& a, const Vector8& b) {
  return multiply_add(a[0], b[0], multiply_add(a[1], b[1], a[2] * b[2]));
}

/// The edge functions of Woop, Benthin and Wald (2013), "Watertight ray/triangle intersection". The corners
/// are relative to the ray's origin, with z the direction's largest axis; the shear is -x/z and -y/z of it.
inline Mask8 pierces(const Vector8& a, const Vector8& b, const Vector8& c, Float8 shear_x, Float8 shear_y) {
  const Float8 ax = multiply_add(shear_x, a[2], a[0]);
  const Float8 ay = multiply_add(shear_y, a[2], a[1]);
  const Float8 bx = multiply_add(shear_x, b[2], b[0]);
  const Float8 by = multiply_add(shear_y, b[2], b[1]);
  const Float8 cx = multiply_add(shear_x, c[2], c[0]);
  const Float8 cy = multiply_add(shear_y, c[2], c[1]);
  // Unfused, each has the right sign or is zero, and the neighbour across the edge gets the exact opposite.
  const Float8 u = cx * by - cy * bx;
  const Float8 v = ax * cy - ay * cx;
  const Float8 w = bx * ay - by * ax;
  const Float8 zero = broadcast(0);
  return at_most(zero, min(min(u, v), w)) ^ at_most(max(max(u, v), w), zero);
}

/// How far along z the ray meets the triangle's plane. Seen edge-on that is ill-defined, so it is kept
/// between the corners.
inline Float8 plane_depth(const Vector8& a, Float8 b_z, Float8 c_z, const Vector8& normal, Float8 shear_x,
                          Float8 shear_y) {
  const Float8 height = dot8(a, normal);
  const Float8 slope = normal[2] - multiply_add(shear_x, normal[0], shear_y * normal[1]);
  return min(max(height / slope, min(min(a[2], b_z), c_z)), max(max(a[2], b_z), c_z));
}

/// For each capsule, a t before which the ray is not in it; infinity if it is not before `t_max`. The
/// direction is `heading / t_per_step`, and the heading's largest component is about 1 in size.
inline Float8 capsule_distances(const CapsuleLeaf& leaf, Vec3f origin, Vec3f heading, float t_per_step,
                                float t_max) {
  const float steps_per_length = 1 / length(heading);
  const Vec3f unit = heading * steps_per_length;
  Vector8 start, axis, forwards;
  for (int i = 0; i < 3; ++i) {
    start[i] = load(leaf.start[i].data()) - broadcast(origin[i]);
    axis[i] = load(leaf.axis[i].data());
    forwards[i] = broadcast(unit[i]);
  }
  const Float8 start_depth = dot8(start, forwards);
  const Float8 axis_depth = dot8(axis, forwards);
  // Seen along the ray, that is a point, and the capsule's axis is a line in a plane.
  for (int i = 0; i < 3; ++i) {
    start[i] = multiply_add(-start_depth, forwards[i], start[i]);
    axis[i] = multiply_add(-axis_depth, forwards[i], axis[i]);
  }
  const Float8 share = min(max(-dot8(start, axis) / dot8(axis, axis), broadcast(0)), broadcast(1));
  for (int i = 0; i < 3; ++i) start[i] = multiply_add(share, axis[i], start[i]);

  // The radius allows for the rounding of the capsule's own coordinates.
  const Float8 sizes = max(start_depth, -start_depth) + broadcast(max_component(abs(origin)));
  const Float8 radius = multiply_add(sizes, broadcast(rounding_error<float>(16)), load(leaf.radius.data()));
  const Float8 t_per_length = broadcast(t_per_step * steps_per_length);
  const Float8 near = (start_depth + min(axis_depth, broadcast(0)) - radius) * t_per_length;
  const Float8 far = start_depth + max(axis_depth, broadcast(0)) + radius;
  const Mask8 met =
      at_most(dot8(start, start), radius * radius) & less(broadcast(0), far) & less(near, broadcast(t_max));
  return select(met, near, broadcast(kInfinity));
}

/// The three axes, ending with `z`.
constexpr std::array<int, 3> axes_ending_with(int z) {
  constexpr std::array<int, 4> kCycle{1, 2, 0, 1};
  return {kCycle[z], kCycle[z + 1], z};
}

}  // namespace raywright::RW_ISA
