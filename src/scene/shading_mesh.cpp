#include "scene/shading_mesh.h"

#include <algorithm>

#include "base/parallel.h"
#include "math/unit_vector.h"
#include "scene/normals.h"
#include "scene/orientation.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// Finds the normals, and returns for each triangle whether it must be reversed to match them.
std::vector<uint8_t> analyse(const Mesh& mesh, ShadingMesh& result) {
  Surface surface = join_triangles(mesh.positions, result.triangles);
  Orientation orientation = orient(surface);
  result.is_sheet = surface.open_edges > 0 && std::ranges::count(orientation.reversed, 1) == 0;
  if (mesh.crease_angle > 0 && mesh.normals.empty()) {
    const Facets facets = find_facets(surface, orientation.shells);
    const Creases creases = find_creases(surface, orientation.shells, facets, mesh.crease_angle);
    result.normals = corner_normals(surface, facets, creases);
  }
  return std::move(orientation.reversed);
}

/// Normals that followed a faulty winding turn with it; those that were right all along stay.
void take_own_normals(const Mesh& mesh, std::span<const uint8_t> reversed, ShadingMesh& result) {
  result.normals.resize(result.triangles.size());
  parallel_for(result.triangles.size(), size_t{1} << 14, [&](size_t t) {
    const Triangle& triangle = result.triangles[t];
    std::array<Vec3f, 3> normals;
    for (int k = 0; k < 3; ++k) normals[k] = mesh.normals.at(result.corners[t][k], triangle[k]);
    const Vec3d first = mesh.positions[triangle[0]];
    const Vec3d front = cross(mesh.positions[triangle[1]] - first, mesh.positions[triangle[2]] - first);
    if (reversed[t] != 0 && dot(to_double(normals[0] + normals[1] + normals[2]), front) < 0) {
      for (Vec3f& normal : normals) normal = -normal;
    }
    result.normals[t] = pack_corner_normals(normals);
  });
}

}  // namespace

ShadingMesh prepare_for_shading(const Mesh& mesh) {
  ShadingMesh result;
  result.triangles = triangulate(mesh);
  if (!mesh.uvs.empty() || !mesh.second_uvs.empty() || !mesh.colors.empty() || !mesh.normals.empty())
    result.corners = result.triangles;
  result.triangles = corners_to_positions(mesh, std::move(result.triangles));

  const std::vector<uint8_t> reversed = analyse(mesh, result);
  for (size_t t = 0; t < reversed.size(); ++t) {
    if (reversed[t] == 0) continue;
    reverse_winding(result.triangles[t]);
    if (!result.corners.empty()) reverse_winding(result.corners[t]);
  }
  if (mesh.crease_angle > 0 && !mesh.normals.empty()) take_own_normals(mesh, reversed, result);

  if (!mesh.face_materials.empty()) result.faces = faces_of_triangles(mesh);
  return result;
}

}  // namespace raywright
