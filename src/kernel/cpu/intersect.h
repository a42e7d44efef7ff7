// The box and triangle tests, on eight lanes. The lanes may be eight rays or eight primitives.
#pragma once

namespace raywright::RW_ISA {

using Vector8 = std::array<Float8, 3>;

/// A direction's components are kept above this share of the largest, so that their inverses stay finite.
inline constexpr float kLeastSlope = 0x1p-50F;

/// A plane's distance is plane * inverse - origin * inverse, which is fast but cancels. Moving the second
/// term by this share of itself, outwards, covers that and the rounding of an origin carried into an
/// instance.
inline constexpr float kOriginSlack = rounding_error<float>(4);

/// Covers the errors relative to the distance, the triangle test's included (Ize 2013).
inline constexpr float kFarSlack = 1 + rounding_error<float>(12);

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
  const Float8 height = multiply_add(a[0], normal[0], multiply_add(a[1], normal[1], a[2] * normal[2]));
  const Float8 slope = normal[2] - multiply_add(shear_x, normal[0], shear_y * normal[1]);
  return min(max(height / slope, min(min(a[2], b_z), c_z)), max(max(a[2], b_z), c_z));
}

/// The three axes, ending with `z`.
constexpr std::array<int, 3> axes_ending_with(int z) {
  constexpr std::array<int, 4> kCycle{1, 2, 0, 1};
  return {kCycle[z], kCycle[z + 1], z};
}

/// In double precision, so that the result is rounded once. Distances along the ray stay as they were.
inline Ray to_object(const Instance& instance, const Ray& ray) {
  return {to_float(instance.to_object.point(to_double(ray.origin))), ray.t_max,
          to_float(instance.to_object.vector(to_double(ray.direction)))};
}

}  // namespace raywright::RW_ISA
