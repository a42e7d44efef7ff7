#include "scene/shading_mesh.h"

#include "scene/normals.h"
#include "scene/orientation.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// Finds the normals, and returns for each triangle whether it must be reversed to match them.
std::vector<uint8_t> analyse(const Mesh& mesh, ShadingMesh& result) {
  Surface surface = join_triangles(mesh.positions, result.triangles);
  Orientation orientation = orient(surface);
  if (mesh.crease_angle > 0) {
    const Facets facets = find_facets(surface, orientation.shells);
    const Creases creases = find_creases(surface, orientation.shells, facets, mesh.crease_angle);
    result.normals = corner_normals(surface, facets, creases);
  }
  return std::move(orientation.reversed);
}

}  // namespace

ShadingMesh prepare_for_shading(const Mesh& mesh) {
  ShadingMesh result;
  result.triangles = triangulate(mesh);
  if (!mesh.uvs.empty() || !mesh.colors.empty()) result.corners = result.triangles;
  result.triangles = corners_to_positions(mesh, std::move(result.triangles));

  const std::vector<uint8_t> reversed = analyse(mesh, result);
  for (size_t t = 0; t < reversed.size(); ++t) {
    if (reversed[t] == 0) continue;
    reverse_winding(result.triangles[t]);
    if (!result.corners.empty()) reverse_winding(result.corners[t]);
  }

  if (!mesh.face_materials.empty()) {
    result.faces.reserve(result.triangles.size());
    for (uint32_t face = 0; face < mesh.face_count(); ++face) {
      result.faces.insert(result.faces.end(), mesh.face_size(face) - 2, face);
    }
  }
  return result;
}

}  // namespace raywright
