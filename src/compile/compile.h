// From a Scene to the World that the kernel reads.
#pragma once

#include "base/large_block.h"
#include "compile/storage.h"
#include "compile/subdivision/fineness.h"
#include "kernel/camera.h"
#include "kernel/world.h"
#include "scene/scene.h"

namespace raywright {

/// A world and the memory that it points into. It does not need its scene any more.
struct CompiledWorld {
  World world;
  LargeBlock trees;
  Storage storage;
};

/// With a viewpoint, subdivision surfaces are left to be diced as finely as it needs, where rays go.
/// Without `instancing`, whatever is shared is copied, so that each triangle has one place.
CompiledWorld compile(const Scene& scene, const std::optional<Viewpoint>& viewpoint = {},
                      bool instancing = true);

Viewpoint viewpoint_of(const Camera& camera, Size size);

View compile_view(const Camera& camera, Size size, const World& world);

}  // namespace raywright
