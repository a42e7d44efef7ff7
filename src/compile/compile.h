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
CompiledWorld compile(const Scene& scene, const std::optional<Viewpoint>& viewpoint = {});

Viewpoint viewpoint_of(const Camera& camera, Size size);

View compile_view(const Camera& camera, Size size, const World& world);

}  // namespace raywright
