// Affine transforms, in double precision.
#pragma once

#include "math/bounds.h"
#include "math/vector.h"

namespace raywright {

/// Where the three axes and the origin go: the columns of a 3x4 matrix.
struct Transform {
  Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Vec3d origin{};

  static Transform translation(Vec3d offset) { return {.origin = offset}; }
  static Transform scaling(Vec3d s) { return {{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}}; }
  /// Right-handed, about the given axis. Quarter turns about x, y or z are exact.
  static Transform rotation(Vec3d axis, double degrees);
  /// About x, then y, then z.
  static Transform euler_rotation(Vec3d degrees);

  RW_KERNEL Vec3d vector(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }
  RW_KERNEL Vec3d point(Vec3d p) const { return vector(p) + origin; }
  /// Multiplies by the transpose. Called on a transform's inverse, this carries a normal forwards.
  RW_KERNEL Vec3d transposed(Vec3d v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  /// Carries a cross product, and so a normal or an area, even if there is no inverse.
  Transform cofactors() const { return {cross(y, z), cross(z, x), cross(x, y)}; }
  /// Negative for a mirror.
  RW_KERNEL double determinant() const { return dot(x, cross(y, z)); }

  /// A box around the transformed box.
  Bounds3d bounds(const Bounds3d& box) const;
  /// Not finite if the transform flattens space.
  Transform inverse() const;

  bool operator==(const Transform&) const = default;
  /// `second * first` applies `first` first.
  friend Transform operator*(const Transform& second, const Transform& first) {
    return {second.vector(first.x), second.vector(first.y), second.vector(first.z),
            second.point(first.origin)};
  }
};

}  // namespace raywright
