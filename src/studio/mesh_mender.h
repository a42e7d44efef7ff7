// Changes to meshes that only a picture needs: for faces in one place, and for hulls.
#pragma once

#include <unordered_map>

#include "scene/placement.h"

namespace raywright {

/// The meshes of the first frame are judged together, each where it first appears. Any other is judged alone.
/// So a frame does not depend on those between, and a mesh that stays keeps its BVH.
class MeshMender {
 public:
  /// The eye and the focus are in the space that `pose` leads to. The result is the scene's own root if
  /// nothing needs mending.
  NodePtr operator()(const Scene& scene, const Transform& pose, Vec3d eye, const std::optional<Focus>& focus);

 private:
  struct Mended {
    /// Tells a mesh from a later one at the same address.
    std::weak_ptr<const Mesh> source;
    /// Null if it needs nothing.
    MeshPtr mesh;
  };

  void mend(std::span<const Placement> meshes, const std::optional<Vec3d>& eye, std::optional<Focus> focus);

  std::unordered_map<const Mesh*, Mended> known_;
  NodePtr last_root_, last_result_;
};

}  // namespace raywright
