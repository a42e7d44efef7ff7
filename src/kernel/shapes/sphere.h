// The sphere.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/shapes.h"

namespace raywright {

/// From the line's nearest point, which stays exact for a far sphere (Haines et al. 2019, "Precision
/// improvements for ray/sphere intersection").
RW_KERNEL void find_crossings(Sphere /*sphere*/, const Line& line, CrossingList& list) {
  const double inverse_speed_squared = 1 / dot(line.direction, line.direction);
  const double middle = -dot(line.origin, line.direction) * inverse_speed_squared;
  const Vec3d nearest = line.at(middle);
  const double depth = 1 - dot(nearest, nearest);
  if (!(depth > 0)) return;
  const double half = std::sqrt(depth * inverse_speed_squared);
  list.add(middle - half, 0, true);
  list.add(middle + half, 0, false);
}

RW_KERNEL LocalSurface local_surface(Sphere /*sphere*/, Vec3d point, uint32_t /*face*/) {
  const auto across = static_cast<float>(std::sqrt(square(point.x) + square(point.z)));
  return {point, {longitude(point), 2 * turns_of(across, static_cast<float>(-point.y))}};
}

}  // namespace raywright
