// The triangles of one face.
#pragma once

#include "scene/brep/trim.h"

namespace raywright::brep {

struct FaceMesh {
  struct Corner {
    uint32_t vertex;
    Vec2f uv;
    Vec3f normal;
  };

  /// Those that no edge has.
  std::vector<Vec3d> own_vertices;
  std::vector<Corner> corners;
  /// Indices of corners, anticlockwise from outside.
  std::vector<Triangle> triangles;
  /// Whether the triangles are the face, to within rounding.
  bool is_exact = false;
  /// As in Facets.
  double area = 0, extra_volume = 0;

  Triangle vertices_of(size_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {corners[a].vertex, corners[b].vertex, corners[c].vertex};
  }
  /// Makes its back its front.
  void reverse();
};

/// Every chord of the face's edges is a side of one triangle, however they cross, so faces always meet.
/// Throws an Error that gives the cause alone if it cannot be done.
FaceMesh mesh_face(const MeshContext& context, const Face& face);

}  // namespace raywright::brep
