// Part of a sphere, a cylinder or a disk.
#pragma once

#include "kernel/shapes/flat.h"
#include "kernel/shapes/quadric.h"
#include "kernel/shapes/sphere.h"

namespace raywright {

RW_KERNEL void find_crossings(Sector sector, const Line& line, CrossingList& list) {
  std::array<Crossing, 2> room;
  CrossingList whole(room, list.t_min, list.t_max);
  switch (sector.of) {
    case Sector::Of::kSphere: find_crossings(Sphere{}, line, whole); break;
    case Sector::Of::kCylinder: find_crossings(Cone{1, false}, line, whole); break;
    case Sector::Of::kDisk: find_crossings(Disk{sector.lower}, line, whole); break;
  }
  for (const Crossing& crossing : whole.found()) {
    const Vec3d point = line.at(crossing.t);
    const bool is_cut = sector.of == Sector::Of::kSphere && ((sector.lower > -1 && point.y < sector.lower) ||
                                                             (sector.upper < 1 && point.y > sector.upper));
    if (!is_cut && (sector.turns >= 1 || longitude(point) <= sector.turns))
      list.add(crossing.t, crossing.face, crossing.entering != sector.is_reversed);
  }
}

/// Of a height on the unit sphere, from 0 at the bottom to 1 at the top.
RW_KERNEL float latitude_at(float height) {
  return 2 * turns_of(safe_sqrt(1 - square(height)), -height);
}

RW_KERNEL LocalSurface local_surface(Sector sector, Vec3d point, uint32_t face) {
  const float around = longitude(point) / sector.turns;
  LocalSurface surface{{0, 1, 0}, {}};
  if (sector.of == Sector::Of::kDisk) {
    const auto radius = static_cast<float>(std::sqrt(square(point.x) + square(point.z)));
    surface.uv = sector.is_polar ? Vec2f{radius, around} : Vec2f{around, (1 - radius) / (1 - sector.lower)};
  } else if (sector.of == Sector::Of::kCylinder) {
    surface = local_surface(Cone{1, false}, point, face);
    surface.uv.x = around;
  } else {
    surface = local_surface(Sphere{}, point, face);
    const float first = latitude_at(sector.lower);
    surface.uv = {around, (surface.uv.y - first) / (latitude_at(sector.upper) - first)};
  }
  if (sector.is_reversed) surface.normal = -surface.normal;
  return surface;
}

}  // namespace raywright
