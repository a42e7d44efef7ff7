// What a scene holds, in figures.
#pragma once

#include <optional>

#include "scene/scene.h"

namespace raywright {

/// In the scene's own axes and units, after its transforms, with each instance counted.
struct Statistics {
  /// Shapes that are neither meshes nor point clouds. The other figures leave them out.
  size_t other_shapes = 0;
  size_t triangles = 0, points = 0;
  Bounds3d bounds;
  double area = 0;
  /// Edges that only one face has, once vertices at the same place are joined.
  size_t open_edges = 0;
  /// Edges that more than two faces share.
  size_t non_manifold_edges = 0;
  /// Whether every mesh encloses a volume.
  bool closed = true;
  /// Positive whatever the winding, with cavities taken away. Known only if closed.
  std::optional<double> volume;
  /// The part of that which lies between the triangles of closed B-reps and their true faces.
  double volume_beyond_facets = 0;
};

Statistics statistics(const Scene& scene);

}  // namespace raywright
