// A scene's hierarchy, unfolded into a list.
#pragma once

#include <vector>

#include "scene/scene.h"

namespace raywright {

/// One appearance of a shape.
struct Placement {
  const Shape* shape;
  Transform to_world;
  /// Its own or the inherited one; null if there is neither.
  const Material* material;
  /// Whether `material` also replaces a mesh's own.
  bool replaces_materials;
};

/// Every shape under `root`, once for each path to it, in order. The result points into the nodes.
std::vector<Placement> placements(const Node& root);

}  // namespace raywright
