// From a mesh as its file gave it to triangles that shade well.
#pragma once

#include <vector>

#include "scene/mesh.h"

namespace raywright {

struct ShadingMesh {
  /// Indices of the mesh's positions. Each closed shell is wound to face out of the solid (so a cavity faces
  /// inwards); each open sheet is wound one way, that of most of its area. One-sided faces stay as they are.
  std::vector<Triangle> triangles;
  /// The same triangles as indices of the mesh's corners. Empty unless the mesh has some CornerAttribute.
  std::vector<Triangle> corners;
  /// The face that each triangle came from. Empty unless the mesh has face_materials.
  std::vector<uint32_t> faces;
  /// Unit normals at each triangle's corners, as math/unit_vector.h packs them. A flat triangle has
  /// kNoUnitVector at all three. Empty if all are flat.
  std::vector<std::array<uint32_t, 3>> normals;
};

/// Whether it is to be smooth, and some of it has no normals of its own.
bool needs_normals_found(const Mesh& mesh);

/// Splits polygons, mends the winding, and takes the mesh's own normals or finds those that its crease angle
/// asks for.
ShadingMesh prepare_for_shading(const Mesh& mesh, bool with_normals = true);

}  // namespace raywright
