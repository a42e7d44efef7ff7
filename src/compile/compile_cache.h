// What a world remembers of how it was made, so that the next frame's can be made sooner.
#pragma once

#include <unordered_map>

#include "compile/emitters.h"
#include "compile/subdivision/patches.h"

namespace raywright {

/// A mesh with a BVH of its own, around its own centre.
struct MeshBvh {
  Bvh bvh;
  Part part;
  Vec3d center;
  /// What the part points into.
  Storage storage;
};

/// What was made from a scene's meshes and cages. Holding those keeps their addresses from being used again.
struct MadeShapes {
  std::unordered_map<MeshPtr, MeshBvh> bvhs, solid_bvhs;
  /// By the cage: a surface, and the mesh that refining it gave.
  std::unordered_multimap<MeshPtr, std::pair<Subdivision, MeshPtr>> refined;
};

struct CompileCache {
  /// These two are kept only among moving shapes. The second is how many bytes of BVHs the last world took
  /// that had none to take over.
  MadeShapes shapes;
  size_t fresh_bvh_bytes = 0;
  /// How much of the block is the earlier world's, unchanged.
  size_t inherited_bvh_bytes = 0;

  /// The shapes that glow.
  EmitterList glowing;
  Storage emitter_storage;
  Environment environment;
  Storage environment_storage;
  std::shared_ptr<PatchSources> patches;
  /// Around the clear solids that touch no other; and whether one was taken to hold the eye or a light.
  std::vector<Bounds3d> lone_media;
  bool lone_media_entered = false;
};

}  // namespace raywright
