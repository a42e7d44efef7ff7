// What every exact shape answers. Each has two functions:
//
//     void find_crossings(const Shape&, const Line&, CrossingList&);
//     LocalSurface local_surface(const Shape&, Vec3d point, uint32_t face);
//
// They work in the shape's own space and in double precision, so that what they round is tiny beside the
// rounding of a hit to floats.
#pragma once

#include <span>

#include "math/transform.h"
#include "math/turns.h"

namespace raywright {

template <typename D>
struct LineOf {
  Vec3<D> origin;
  /// Of any length.
  Vec3<D> direction;

  RW_KERNEL Vec3<D> at(D t) const { return origin + direction * t; }
  /// Where it passes nearest to (0, 0, 0). Equations that are set up from there do not cancel.
  RW_KERNEL D nearest_t() const { return -dot(origin, direction) / dot(direction, direction); }
  RW_KERNEL LineOf through(const TransformOf<D>& transform) const {
    return {transform.point(origin), transform.vector(direction)};
  }
};

using Line = LineOf<double>;

struct Crossing {
  double t;
  /// Tells local_surface which piece of the surface it is.
  uint32_t face;
  /// Whether the line goes in. A solid's crossings alternate, so its first tells where the line starts.
  bool entering;
  /// The rest is CSG's: whether the operand's outside is the result's inside, which operand it is, and how
  /// far along the line another crossing may lie and still be at the same place.
  bool reversed;
  uint32_t operand;
  float slack;
};

/// Takes the first few crossings with t_min < t < t_max. They must be offered in order.
class CrossingList {
 public:
  RW_KERNEL CrossingList(std::span<Crossing> room, double t_min, double t_max)
      : t_min(t_min), t_max(t_max), room_(room) {}

  RW_KERNEL void add(const Crossing& crossing) {
    if (crossing.t > t_min && crossing.t < t_max && !full()) room_[size_++] = crossing;
  }
  RW_KERNEL void add(double t, uint32_t face, bool entering) { add({t, face, entering, false, 0, 0}); }

  RW_KERNEL bool full() const { return size_ == room_.size(); }
  RW_KERNEL std::span<Crossing> found() const { return room_.first(size_); }

  const double t_min, t_max;

 private:
  std::span<Crossing> room_;
  size_t size_ = 0;
};

struct LocalSurface {
  /// Outwards, of any length but zero.
  Vec3d normal;
  Vec2f uv;
  /// How far the point may be from the surface, beyond what rounding the line's points explains.
  double error = 0;
  /// Its own colour, which multiplies the material's.
  Vec3f tint = Vec3f::all(1);
  /// Along u, of unit length, where that is known better than differences would tell; else zero.
  Vec3f tangent{};
};

/// How far round the y axis a point is, from 0 to 1: to the right as seen from +z, with the seam at the back.
RW_KERNEL float longitude(Vec3d point) {
  return turns_of(static_cast<float>(point.x), static_cast<float>(point.z)) + 0.5F;
}

/// From -1..1 to 0..1.
RW_KERNEL Vec2f unit_square(double u, double v) {
  return {static_cast<float>(u + 1) / 2, static_cast<float>(v + 1) / 2};
}

}  // namespace raywright
