// How methods and jobs cast rays.
#pragma once

#include <span>
#include <vector>

#include "kernel/bvh/cpu/traversal.h"
#include "kernel/surface_point.h"
#include "kernel/world.h"
#include "render/patch_cache.h"
#include "render/settings.h"

namespace raywright {

/// What all threads that trace one world share. The world must outlive it.
class TraceContext {
 public:
  explicit TraceContext(const World& world, size_t patch_cap = kDefaultPatchCap)
      : world(world), patches(world, patch_cap) {}

  const World& world;
  const Traversal& traversal = best_traversal();
  PatchCache patches;
};

/// One thread's means of tracing, best used with a few thousand rays at a time.
class Tracer {
 public:
  explicit Tracer(TraceContext& tracing) : tracing_(tracing) {}

  const World& world() const { return tracing_.world; }

  /// One hit for each ray, good until the next call of any of these. The second is faster where each run of
  /// 64 rays is a narrow bundle.
  std::span<const Hit> nearest(std::span<const Ray> rays);
  std::span<const Hit> nearest_coherent(std::span<const Ray> rays);
  /// For shadow rays: some hit, if there is one, which has a material but no surface.
  std::span<const Hit> any(std::span<const Ray> rays);
  std::span<const Hit> any_coherent(std::span<const Ray> rays);

  /// For a hit that is still good.
  SurfacePoint surface(const Ray& ray, const Hit& hit) const;
  /// Null for CSG and patches, whose hits do not tell.
  const WorldMaterial* material(const Hit& hit) const;

 private:
  using Search = decltype(Traversal::nearest);

  std::span<const Hit> find(Search search, std::span<const Ray> rays);

  TraceContext& tracing_;
  std::vector<Hit> hits_;
  /// Those of the hits on patches, which the cache may drop at any time.
  std::vector<SurfacePoint> patch_surfaces_;
};

}  // namespace raywright
