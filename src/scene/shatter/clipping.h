// What is left of a mesh as planes cut it. Each cut is capped, so a closed mesh stays closed.
#pragma once

#include <optional>

#include "math/plane.h"
#include "scene/shading_mesh.h"

namespace raywright {

struct ClippedMesh {
  struct Face {
    Triangle vertices;
    /// The triangle that it is part of, or kNone for a cap.
    uint32_t source = kNone;
    /// Where its corners lie in that triangle: the weights of the second and third corners.
    std::array<Vec2f, 3> places{{{0, 0}, {1, 0}, {0, 1}}};
  };

  static ClippedMesh of(const Bounds3d& box);

  /// Nothing if the plane takes nothing away.
  std::optional<ClippedMesh> cut(const CuttingPlane& plane) const;

  /// Only those that the faces use.
  std::vector<Vec3d> positions;
  std::vector<Face> faces;
};

/// A placed mesh, ready to be cut, that gives its offcuts their share of its normals, colours and materials.
class CuttableMesh {
 public:
  CuttableMesh(MeshPtr mesh, const Transform& transform);

  const ClippedMesh& whole() const { return whole_; }

  /// One offcut for each connected piece. A cavity stays with the solid around it.
  std::vector<ClippedMesh> shells() const;

  /// Without `cap_material`, caps have that of one of the offcut's other faces.
  Mesh mesh_of(const ClippedMesh& offcut, const MaterialPtr& cap_material) const;

 private:
  MeshPtr mesh_;
  Transform inverse_;
  ShadingMesh shading_;
  ClippedMesh whole_;
};

/// An offcut of a box, with flat faces.
Mesh plain_mesh(const ClippedMesh& offcut);

}  // namespace raywright
