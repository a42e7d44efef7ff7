// The disk and the quad.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/shapes.h"

namespace raywright {

RW_KERNEL void find_crossings(Disk disk, const Line& line, CrossingList& list) {
  const double t = -line.origin.y / line.direction.y;
  const Vec3d point = line.at(t);
  const double radius_squared = square(point.x) + square(point.z);
  if (radius_squared <= 1 && radius_squared >= square(disk.inner_radius))
    list.add(t, 0, line.direction.y < 0);
}

RW_KERNEL LocalSurface local_surface(Disk /*disk*/, Vec3d point, uint32_t /*face*/) {
  return {{0, 1, 0}, unit_square(point.x, -point.z)};
}

RW_KERNEL void find_crossings(Quad /*quad*/, const Line& line, CrossingList& list) {
  const double t = -line.origin.z / line.direction.z;
  const Vec3d point = line.at(t);
  if (std::abs(point.x - 0.5) <= 0.5 && std::abs(point.y - 0.5) <= 0.5) list.add(t, 0, line.direction.z < 0);
}

RW_KERNEL LocalSurface local_surface(Quad /*quad*/, Vec3d point, uint32_t /*face*/) {
  return {{0, 0, 1}, {static_cast<float>(point.x), static_cast<float>(point.y)}};
}

}  // namespace raywright
