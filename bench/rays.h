// The rays that a path tracer would cast in a scene.
#pragma once

#include <vector>

#include "kernel/ray.h"
#include "scenes.h"

namespace raywright::bench {

struct RaySets {
  /// One for each pixel, in tiles of 8 by 8, in which each run of 16 is 4 by 4 and each run of 8 is 4 by 2.
  std::vector<Ray> camera;
  /// The first and second diffuse bounces.
  std::vector<Ray> bounce;
  /// From where those start, to a large light above the view. Surfaces that face away cast none.
  std::vector<Ray> shadow;
};

RaySets cast_rays(const TriangleScene& scene, const Geometry& geometry);

}  // namespace raywright::bench
