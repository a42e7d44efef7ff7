#include "scene/shading_mesh.h"

#include <algorithm>

#include "base/huge_pages.h"
#include "base/parallel.h"
#include "math/unit_vector.h"
#include "scene/normals.h"
#include "scene/orientation.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

bool is_one_sided(const Material* material) {
  return material != nullptr && material->one_sided;
}

/// Finds the normals, and returns for each triangle whether it must be reversed to match them.
std::vector<uint8_t> analyse(const Mesh& mesh, bool needs_normals, ShadingMesh& result) {
  const bool keeps_winding =
      mesh.is_verbatim ||
      (!mesh.materials.empty() && std::ranges::all_of(mesh.materials, [](const MaterialPtr& material) {
        return is_one_sided(material.get());
      }));
  if (keeps_winding && !needs_normals) return {};
  std::vector<Triangle> copy;
  reserve_to_fill(copy, result.triangles.size());
  copy = result.triangles;
  Surface surface = join_triangles(mesh.positions, std::move(copy));
  Orientation orientation = orient(surface);
  if (needs_normals) {
    const Facets facets = find_facets(surface, orientation.shells);
    const Creases creases = find_creases(surface, orientation.shells, facets, mesh.crease_angle);
    result.normals = corner_normals(surface, facets, creases);
  }
  return std::move(orientation.reversed);
}

void mend_winding(const Mesh& mesh, std::span<const uint8_t> reversed, ShadingMesh& result) {
  for (size_t t = 0; t < reversed.size(); ++t) {
    if (reversed[t] == 0) continue;
    if (!mesh.is_verbatim && !is_one_sided(mesh.material_of(result.faces.empty() ? 0 : result.faces[t]))) {
      reverse_winding(result.triangles[t]);
      if (!result.corners.empty()) reverse_winding(result.corners[t]);
    } else if (!result.normals.empty() && result.normals[t][0] != kNoUnitVector) {
      const auto [a, b, c] = unpack_corner_normals(result.normals[t]);
      result.normals[t] = pack_corner_normals({-a, -c, -b});
    }
  }
}

/// They are turned to the front of their triangle, since either they or its winding may have been wrong.
void take_own_normals(const Mesh& mesh, ShadingMesh& result) {
  result.normals.resize(result.triangles.size());
  parallel_for(result.triangles.size(), size_t{1} << 14, [&](size_t t) {
    const Triangle& triangle = result.triangles[t];
    std::array<Vec3f, 3> normals = mesh.normals.at(result.corners[t], triangle);
    const Vec3d first = mesh.positions[triangle[0]];
    const Vec3d front = cross(mesh.positions[triangle[1]] - first, mesh.positions[triangle[2]] - first);
    if (dot(to_double(normals[0] + normals[1] + normals[2]), front) < 0) {
      for (Vec3f& normal : normals) normal = -normal;
    }
    if (const auto packed = pack_corner_normals(normals); packed[0] != kNoUnitVector)
      result.normals[t] = packed;
  });
}

}  // namespace

bool needs_normals_found(const Mesh& mesh) {
  return mesh.crease_angle > 0 &&
         (mesh.normals.empty() ||
          (mesh.fills_in_normals && std::ranges::count(mesh.normals.values, Vec3f{}) > 0));
}

ShadingMesh prepare_for_shading(const Mesh& mesh, bool with_normals) {
  ShadingMesh result;
  result.triangles = triangulate(mesh);
  Mesh::for_each_attribute([&](auto attribute) {
    if (!(mesh.*attribute).empty() && result.corners.empty()) result.corners = result.triangles;
  });
  result.triangles = corners_to_positions(mesh, std::move(result.triangles));
  if (!mesh.face_materials.empty()) result.faces = faces_of_triangles(mesh);
  mend_winding(mesh, analyse(mesh, with_normals && needs_normals_found(mesh), result), result);
  if (with_normals && mesh.crease_angle > 0 && !mesh.normals.empty()) take_own_normals(mesh, result);
  return result;
}

}  // namespace raywright
