// The rays that a path tracer would cast in a scene.
#pragma once

#include <functional>
#include <vector>

#include "kernel/ray.h"
#include "math/random.h"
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

inline constexpr size_t kBatch = 2048;

/// Adds up the seconds that `trace(first, batch)` returns for each batch. As in a renderer, each side has its
/// batch in the cache and in its own form before its clock starts.
template <typename Trace>
double in_batches(std::span<const Ray> rays, const Trace& trace) {
  double seconds = 0;
  for (size_t first = 0; first < rays.size(); first += kBatch) {
    seconds += trace(first, rays.subspan(first, std::min(kBatch, rays.size() - first)));
  }
  return seconds;
}

/// Rays start `clearance` off the surfaces.
RaySets cast_rays(const Camera& camera, const Geometry& geometry, float clearance,
                  const std::function<Vec3f(const Ray&, const Hit&)>& normal_at);

}  // namespace raywright::bench
