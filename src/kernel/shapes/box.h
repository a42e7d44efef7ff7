// The box, and the cutting of other shapes to one.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/shapes.h"

namespace raywright {

/// Faces 0 to 5 are a box's: lower x, upper x, lower y and so on. This is a shape's own surface.
inline constexpr uint32_t kCurvedFace = 6;

/// The stretch of a line that is inside something convex.
struct Stretch {
  double enter = -kInfinityOf<double>, exit = kInfinityOf<double>;
  uint32_t enter_face = kCurvedFace, exit_face = kCurvedFace;

  RW_KERNEL bool empty() const { return !(enter < exit); }

  RW_KERNEL void cut_to(const Stretch& other) {
    enter_face = other.enter > enter ? other.enter_face : enter_face;
    exit_face = other.exit < exit ? other.exit_face : exit_face;
    enter = std::max(enter, other.enter);
    exit = std::min(exit, other.exit);
  }

  /// Without caps, only the ends on a curved face count.
  RW_KERNEL void add_to(CrossingList& list, bool caps = true) const {
    if (empty()) return;
    if (caps || enter_face == kCurvedFace) list.add(enter, enter_face, true);
    if (caps || exit_face == kCurvedFace) list.add(exit, exit_face, false);
  }
};

RW_KERNEL Stretch between_planes(const Line& line, int axis, double lower, double upper) {
  const double from = line.origin[axis];
  const double speed = line.direction[axis];
  if (speed == 0)
    return from >= lower && from <= upper ? Stretch{} : Stretch{kInfinityOf<double>, -kInfinityOf<double>};
  const double to_lower = (lower - from) / speed;
  const double to_upper = (upper - from) / speed;
  const uint32_t face = 2 * axis + static_cast<uint32_t>(speed < 0);
  return {std::min(to_lower, to_upper), std::max(to_lower, to_upper), face, face ^ 1};
}

RW_KERNEL Stretch inside_box(const Line& line, const Bounds3d& box) {
  Stretch stretch;
  for (int axis = 0; axis < 3; ++axis)
    stretch.cut_to(between_planes(line, axis, box.lower[axis], box.upper[axis]));
  return stretch;
}

/// From -1 to 1 across the box.
RW_KERNEL Vec3d within(const Bounds3d& box, Vec3d point) {
  return (point - box.center()) / box.size() * 2.0;
}

/// Each face shows the whole texture, upright and not mirrored.
RW_KERNEL LocalSurface local_surface(Box /*box*/, Vec3d p, uint32_t face) {
  const double sign = face % 2 == 0 ? -1 : 1;
  switch (face / 2) {
    case 0: return {{sign, 0, 0}, unit_square(-sign * p.z, p.y)};
    case 1: return {{0, sign, 0}, unit_square(p.x, -sign * p.z)};
    default: return {{0, 0, sign}, unit_square(sign * p.x, p.y)};
  }
}

RW_KERNEL void find_crossings(Box /*box*/, const Line& line, CrossingList& list) {
  inside_box(line, {Vec3d::all(-1), Vec3d::all(1)}).add_to(list);
}

/// For a surface that is cut to a box: around the box's upright axis, and up it.
RW_KERNEL Vec2f wrapped_uv(const Bounds3d& box, Vec3d point) {
  const Vec3d p = within(box, point);
  return {longitude(p), unit_square(0, p.y).y};
}

}  // namespace raywright
