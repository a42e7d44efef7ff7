// The torus.
#pragma once

#include "kernel/shapes/box.h"
#include "math/roots.h"

namespace raywright {

/// From the nearest point of the unit circle around y.
RW_KERNEL Vec3d off_the_circle(Vec3d point) {
  const double across = std::sqrt(square(point.x) + square(point.z));
  return across > 0 ? point - Vec3d{point.x, 0, point.z} / across : Vec3d{-1, point.y, 0};
}

/// The quartic is never solved by formula. Its turning points split the line into stretches with at most one
/// root each (Yuksel 2022, "High-performance polynomial root finding for graphics"), and the roots are then
/// those of the distance to the circle, which stays accurate however thin the tube is.
RW_KERNEL void find_crossings(Torus torus, const Line& line, CrossingList& list) {
  const double start = line.nearest_t();
  const double speed = length(line.direction);
  const Line unit{line.at(start), line.direction / speed};
  const auto [from, along] = unit;
  if (dot(from, from) >= square(1 + torus.minor)) return;
  const double reach = 2 * (1 + torus.minor);

  // Along the unit line, the quartic's derivative is 4 (s³ + p s + q).
  const double p = dot(from, from) - 1 - square(torus.minor) + 2 * square(along.y);
  const double q = 2 * from.y * along.y;
  const auto derivative = [&](double s) { return Dual<double>{(s * s + p) * s + q, 3 * s * s + p}; };
  const auto outside = [&](double s) {
    const Vec3d offset = off_the_circle(unit.at(s));
    return Dual<double>{dot(offset, offset) - square(torus.minor), 2 * dot(offset, along)};
  };

  double last = -reach;
  bool inside = false;
  const auto advance_to = [&](double s) {
    if ((outside(s).value <= 0) != inside && !list.full()) {
      const double root = inside ? bracketed_root(outside, last, s) : bracketed_root(outside, s, last);
      inside = !inside;
      list.add(start + root / speed, kCurvedFace, inside);
    }
    last = s;
  };
  const double bend = safe_sqrt(-p / 3);
  const std::array<double, 4> ends{-reach, -bend, bend, reach};
  for (int i = 0; i < 3 && !list.full(); ++i) {
    const bool positive = derivative(ends[i]).value > 0;
    if (positive == (derivative(ends[i + 1]).value > 0)) continue;
    advance_to(positive ? bracketed_root(derivative, ends[i + 1], ends[i])
                        : bracketed_root(derivative, ends[i], ends[i + 1]));
  }
  advance_to(reach);
}

RW_KERNEL LocalSurface local_surface(Torus torus, Vec3d point, uint32_t /*face*/) {
  const Vec3d offset = off_the_circle(point);
  const auto outwards = static_cast<float>(std::sqrt(square(point.x) + square(point.z)) - 1);
  return {offset,
          {longitude(point), turns_of(static_cast<float>(point.y), outwards) + 0.5F},
          2 * std::abs(length(offset) - torus.minor)};
}

}  // namespace raywright
