// Meshes in place of exact shapes, for the methods that know only polygons.
#pragma once

#include <map>

#include "compile/subdivision/fineness.h"
#include "scene/extent.h"
#include "scene/placement.h"

namespace raywright {

struct TessellationOptions {
  /// How far a mesh may be from its shape, as a share of the shape's radius: half its box's longest side.
  double share = 1e-3;
  /// With this, `pixels` takes the place of `share`: what looks large gets finer, and what looks small
  /// coarser.
  std::optional<Viewpoint> viewpoint{};
  double pixels = 0.1;
  /// Says which shapes `tessellate` leaves as they are.
  std::function<bool(const Placement&)> keeps_exact{};
};

/// Shapes that differ only in their places share one mesh for each level of fineness. They must outlive this.
class Tessellator {
 public:
  explicit Tessellator(TessellationOptions options) : options_(std::move(options)) {}

  /// In the shape's own space, wound outwards, with its normals, texture coordinates and materials. A mesh
  /// stands for itself. It has no faces if the shape turns out to be empty.
  MeshPtr mesh_of(const Placement& placement);

  BoundsCache boxes;

 private:
  double share_for(const Placement& placement, const Bounds3d& box) const;

  /// The kind of shape, its address or its numbers, and the level.
  using Key = std::tuple<size_t, const void*, double, bool, int>;

  TessellationOptions options_;
  std::map<Key, MeshPtr> meshes_;
};

/// The same hierarchy with a mesh for every shape. What needs no change is reused, and what was shared still
/// is, wherever it comes out the same.
NodePtr tessellate(const NodePtr& root, const TessellationOptions& options = {});

/// How wide a pixel is where a box comes nearest to the eye. From within or close by, a box counts as a
/// sixteenth of its size away.
double pixel_width_at(const Viewpoint& viewpoint, const Bounds3d& box, const Transform& to_world);

}  // namespace raywright
