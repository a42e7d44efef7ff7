// Making the meshes of B-reps as fine as their use needs.
#pragma once

#include <unordered_map>

#include "scene/brep/tolerance.h"
#include "scene/scene.h"

namespace raywright::brep {

/// What it gives depends only on what it is given, but it keeps the last meshes in case they will do again.
class Refiner {
 public:
  /// Outlines are within a quarter of a pixel in a picture of this size. `pose` leads to the camera's space,
  /// and the camera spans the height. The result is null if there is no B-rep, and the last one if nothing
  /// changed.
  NodePtr operator()(const NodePtr& root, const Transform& pose, const Camera& camera, Vec2d picture);

 private:
  struct Refined {
    MeshPtr source;
    Fineness fineness;
    MeshPtr mesh{};
  };

  std::unordered_map<const Mesh*, Refined> last_;
  NodePtr last_root_, last_result_;
};

/// For rays that measure, and have no camera to go by.
Scene refined_for_measuring(Scene scene);

}  // namespace raywright::brep
