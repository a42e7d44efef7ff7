// Finding what batches of rays hit, with the best instructions that this processor has.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kernel/bvh/bvh.h"
#include "kernel/ray.h"

namespace raywright {

/// The point of a triangle that is closest to some other point.
struct ClosestHit {
  /// Its t is the distance.
  Hit hit;
  /// From that other point.
  Vec3f offset;
};

/// The traversal routines as compiled for one instruction set. Each runs on the calling thread, writes one
/// answer for each ray, and is at its best with a few thousand rays. A ray that is not finite, or has no
/// direction, misses. One that reaches a patch which is not diced parks there: that patch is its hit's leaf.
struct Traversal {
  std::string_view name;
  /// The nearest hits of rays that have nothing in common.
  void (*nearest)(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> hits);
  /// The same answers, faster where each run of 64 rays, and each run of 8 in it, is a narrow bundle.
  void (*nearest_coherent)(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> hits);
  /// Whichever hit is found first, with no distance. It is all that a shadow ray needs.
  void (*any)(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> hits);
  /// For points in place of rays. The geometry must be all triangles, and is taken at time 0.
  void (*closest)(const Geometry& geometry, std::span<const Vec3f> points, std::span<ClosestHit> hits);
};

/// The versions that this processor can run, the fastest first. The last is the portable one.
std::vector<Traversal> supported_traversals();

const Traversal& best_traversal();

}  // namespace raywright
