// From a Scene to the World that the kernel reads.
#pragma once

#include "base/large_block.h"
#include "compile/storage.h"
#include "compile/subdivision/fineness.h"
#include "kernel/camera.h"
#include "kernel/world.h"
#include "scene/scene.h"

namespace raywright {

struct CompileCache;

/// A world and the memory that it points into. It does not need its scene any more.
struct CompiledWorld {
  World world;
  LargeBlock bvhs;
  Storage storage;
  std::shared_ptr<CompileCache> compile_cache;
  /// What each of the world's parts was made from. They are only for comparing with a scene's, as some are
  /// gone.
  std::vector<const Mesh*> part_meshes;
};

struct CompileOptions {
  /// Without this, whatever is shared is copied, so that each triangle has one place.
  bool instancing = true;
  /// Whether subdivision surfaces are refined now, even with a viewpoint.
  bool dices_ahead = false;
  /// About how many will be traced, which says how much time a BVH is worth.
  double rays = 1e7;
  /// Whether rays will have cones, and so images need MIP maps.
  bool filters = true;
  /// Whether meshes need shading normals.
  bool shades = true;
};

/// With a viewpoint, subdivision surfaces are left to be diced as finely as it needs, where rays go.
CompiledWorld compile(const Scene& scene, const std::optional<Viewpoint>& viewpoint = {},
                      CompileOptions options = {});

/// For a frame among moving shapes. Each mesh gets a BVH of its own, or takes over the one that it had in
/// `earlier`. That changes only the time taken.
CompiledWorld compile_moving(const Scene& scene, const Viewpoint& viewpoint, CompiledWorld earlier = {},
                             CompileOptions options = {});

/// Makes the world what compiling `scene` would give, where that has the same shapes as the world's own, but
/// perhaps other lights or another camera. Returns false if it has to be compiled after all.
bool relight(CompiledWorld& compiled, const Scene& scene, const std::optional<Viewpoint>& viewpoint);

void look_from(const Viewpoint& viewpoint, World& world);

Viewpoint viewpoint_of(const Camera& camera, Size size);

View compile_view(const Camera& camera, Size size, const World& world);

}  // namespace raywright
