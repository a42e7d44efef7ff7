// Affine transforms, in double precision.
#pragma once

#include "math/bounds.h"
#include "math/vector.h"

namespace raywright {

/// Where the three axes and the origin go: the columns of a 3x4 matrix.
template <typename T>
struct TransformOf {
  Vec3<T> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Vec3<T> origin{};

  static TransformOf translation(Vec3<T> offset) { return {.origin = offset}; }
  static TransformOf scaling(Vec3<T> s) { return {{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}}; }
  /// Right-handed, about the given axis. Quarter turns about x, y or z are exact.
  static TransformOf rotation(Vec3<T> axis, T degrees);
  /// About x, then y, then z.
  static TransformOf euler_rotation(Vec3<T> degrees);

  RW_KERNEL Vec3<T> vector(Vec3<T> v) const { return x * v.x + y * v.y + z * v.z; }
  RW_KERNEL Vec3<T> point(Vec3<T> p) const { return vector(p) + origin; }
  /// Multiplies by the transpose. Called on a transform's inverse, this carries a normal forwards.
  RW_KERNEL Vec3<T> transposed(Vec3<T> v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  /// Carries a cross product, and so a normal or an area, even if there is no inverse.
  TransformOf cofactors() const { return {cross(y, z), cross(z, x), cross(x, y)}; }
  /// Negative for a mirror.
  RW_KERNEL T determinant() const { return dot(x, cross(y, z)); }

  /// A box around the transformed box.
  Bounds<T> bounds(const Bounds<T>& box) const;
  /// Not finite if the transform flattens space.
  RW_KERNEL TransformOf inverse() const {
    const T volume = determinant();
    const TransformOf rows{cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume};
    return {rows.transposed({1, 0, 0}), rows.transposed({0, 1, 0}), rows.transposed({0, 0, 1}),
            -rows.transposed(origin)};
  }

  bool operator==(const TransformOf&) const = default;
  /// `second * first` applies `first` first.
  RW_KERNEL friend TransformOf operator*(const TransformOf& second, const TransformOf& first) {
    return {second.vector(first.x), second.vector(first.y), second.vector(first.z),
            second.point(first.origin)};
  }
};

using Transform = TransformOf<double>;

/// Each point moves in a straight line.
RW_KERNEL Transform mix_matrices(const Transform& a, const Transform& b, double weight_of_b) {
  return {mix(a.x, b.x, weight_of_b), mix(a.y, b.y, weight_of_b), mix(a.z, b.z, weight_of_b),
          mix(a.origin, b.origin, weight_of_b)};
}

}  // namespace raywright
