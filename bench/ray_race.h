// Camera, bounce and shadow rays through one scene, beside Embree.
#pragma once

#include "embree.h"
#include "kernel/bvh/cpu/traversal.h"
#include "race.h"

namespace raywright::bench {

/// A scene as both sides have built it.
struct RaceTrack {
  std::string name;
  Camera camera;
  /// The diagonal of its box.
  float size;
  Geometry geometry;
  std::function<Vec3f(const Ray&, const Hit&)> normal_at;
  const EmbreeScene& embree;
};

std::vector<Result> race_rays(const RaceTrack& track, const Traversal& traversal, int runs);

}  // namespace raywright::bench
