// From a Scene to the World that the kernel reads.
#pragma once

#include "base/large_block.h"
#include "compile/storage.h"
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

CompiledWorld compile(const Scene& scene);

View compile_view(const Camera& camera, Size size, const World& world);

}  // namespace raywright
