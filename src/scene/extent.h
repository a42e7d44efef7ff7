// How far shapes reach. A reach is the greatest dot product of a direction with any point: the support
// function of the convex hull, which is exact where a box would be loose.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "scene/scene.h"

namespace raywright {

class MeshReach;

/// Boxes around shapes and nodes, each found once however often it is placed. The nodes must outlive this.
class BoundsCache {
 public:
  /// Tight for meshes, curves and simple shapes; the others may lie well inside.
  Bounds3d of(const Shape& shape, const Transform& transform = {});
  /// In its parent's space.
  Bounds3d of(const Node& node);
  const MeshReach& reach_of(const Mesh& mesh);
  /// Looks at these side by side, ahead of their being asked for.
  void prepare(std::span<const Mesh* const> meshes);

 private:
  Bounds3d of_large(const Shape& shape);

  std::unordered_map<const void*, Bounds3d> known_;
  std::unordered_map<const Mesh*, std::shared_ptr<const MeshReach>> meshes_;
};

/// The convex outline of all that lies under a node.
class Outline {
 public:
  /// How closely to look at a shape.
  struct Sampling {
    /// Of the effort that a shape which stands alone is worth.
    double share = 1;
    /// Like shapes that are sampled differently find their common reach sooner.
    uint32_t seed = 0;
  };

  /// Points all over the surface of a shape whose outline only tracing or refining can find. Each outline has
  /// its own copy, which may keep things for as long as the shapes last.
  using SurfacePoints = std::function<std::vector<Vec3d>(const Shape&, Sampling)>;

  /// Without `surface_points`, such shapes count for their boxes.
  explicit Outline(NodePtr root, SurfacePoints surface_points = {});

  double reach(Vec3d direction);
  Bounds3d bounds() { return bounds_of(*root_); }
  /// Of the root, or of another node that holds some of its shapes, which then are not examined again.
  Bounds3d bounds_of(const Node& node);

 private:
  double reach(const Node& node, Vec3d direction);
  /// These return `floor` where they cannot beat it, and take little time over that.
  double reach(const Node& node, Vec3d direction, double floor);
  double reach(const Shape& shape, Vec3d direction, double floor);

  /// Each shape that has to be sampled.
  struct Sampled {
    /// The square of its size, where it first appears.
    double area;
    uint32_t number;
    std::optional<std::vector<Vec3d>> points{};
  };

  void list_sampled(const Node& node, const Transform& parent, std::unordered_set<const Node*>& met);
  const std::vector<Vec3d>& points_of(const Shape& shape);

  NodePtr root_;
  SurfacePoints surface_points_;
  BoundsCache boxes_;
  std::unordered_map<const void*, Sampled> sampled_;
  double sampled_area_ = 0;
  /// A shape that is narrower than this along the current direction may as well fill its box.
  double negligible_ = 0;
};

}  // namespace raywright
