// An oracle for traversal: every triangle against every ray, in double precision and by other formulas.
#pragma once

#include <array>

#include "kernel/ray.h"

namespace raywright {

/// How a ray passes a triangle, allowing for errors of some length.
struct TrueCrossing {
  /// Where it meets the plane, and how far errors could move that.
  double t, t_error;
  bool is_certain, is_possible;
};

inline TrueCrossing crossing_of(const Ray& ray, const std::array<Vec3d, 3>& corners, double error) {
  const Vec3d origin = to_double(ray.origin);
  const Vec3d direction = to_double(ray.direction);
  const Vec3d normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const double approach = dot(normal, direction);
  const double t = dot(normal, corners[0] - origin) / approach;
  const double t_error = error / std::abs(approach);
  // The least distance by which the ray stays inside an edge or its own ends.
  double margin = std::min(t, ray.t_max - t) * std::abs(approach);
  for (int i = 0; i < 3 && margin > -error; ++i) {
    const Vec3d inwards = normalize(cross(direction, corners[(i + 1) % 3] - corners[i]));
    margin = std::min(margin, dot(inwards, origin - corners[i]) * std::copysign(1.0, approach));
  }
  return {t, t_error, margin > error, margin > -error};
}

}  // namespace raywright
