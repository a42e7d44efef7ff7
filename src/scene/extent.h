// How far shapes reach.
#pragma once

#include <unordered_map>

#include "scene/placement.h"

namespace raywright {

/// The box around each shape in its own space, found once however often the shape is placed.
class BoundsCache {
 public:
  Bounds3d of(const Shape& shape);

 private:
  std::unordered_map<const Mesh*, Bounds3d> meshes_;
};

/// The outline of all that lies under a node, as its convex hull: exact, where a box would be loose.
class Outline {
 public:
  explicit Outline(NodePtr root);

  /// The greatest dot product of `direction` with any point of any shape.
  double reach(Vec3d direction) const;

  Bounds3d bounds() const;

 private:
  NodePtr root_;
  std::vector<Placement> placements_;
  /// Around each placement, to pass over most of them.
  std::vector<Bounds3d> boxes_;
};

}  // namespace raywright
