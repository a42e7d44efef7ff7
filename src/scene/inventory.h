// The names and materials that a scene uses.
#pragma once

#include "scene/contents.h"
#include "scene/scene.h"

namespace raywright {

/// The distinct materials of nodes and meshes that some shape shows, in order.
std::vector<const Material*> materials_in_use(const Scene& scene);

/// With each instance counted, and the operands of CSG, but not those that only paint added.
size_t triangles_in_file(const Scene& scene);

/// Whether all its shapes have unlit materials of their own.
bool is_wholly_unlit(const Node& root);

/// Whether any node has a trajectory.
bool has_motion(const Node& root);

}  // namespace raywright
