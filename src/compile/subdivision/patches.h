// Subdivision surfaces that are left to be diced where rays go. Each face is a patch: only a box in the BVH.
#pragma once

#include <map>

#include "compile/bvh.h"
#include "compile/storage.h"
#include "compile/subdivision/fineness.h"
#include "compile/subdivision/limit_surface.h"
#include "kernel/world.h"
#include "scene/placement.h"

namespace raywright {

/// What render/patch_cache.h dices from. The faces of each surface in turn are the first patches.
struct PatchSources {
  struct Source {
    LimitSurface surface;
    /// Whether the cage's colours show.
    bool painted;
    /// Around the surface, and from its space to the world's in each place where it is seen.
    Bounds3d box{};
    std::vector<Transform> places{};
    Fineness fineness{};
  };

  /// Settles how fine each surface is to be. The viewpoint is in the world's space.
  void look_from(const Viewpoint& viewpoint);

  std::vector<Source> sources;
  uint32_t face_count = 0;
};

class PatchList {
 public:
  /// A BVH of patches around `center`, to be instanced. The part has a material slot for each face.
  struct Entry {
    Bvh bvh;
    Part part;
    Vec3d center;
  };

  PatchList(Storage& storage, LargeBlock& bvhs) : storage_(storage), bvhs_(bvhs) {}

  /// Notes one more place where the surface is seen.
  const Entry& place(const Subdivision& subdivision, const Placement& placement);

  /// Null if there are no patches.
  std::shared_ptr<PatchSources> finish();

 private:
  void add(const Subdivision& subdivision, bool painted);

  Storage& storage_;
  LargeBlock& bvhs_;
  std::map<std::pair<const Subdivision*, bool>, size_t> numbers_;
  /// One for each source.
  std::vector<Entry> entries_;
  PatchSources patches_;
};

}  // namespace raywright
