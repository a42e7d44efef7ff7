#include "compile/mesh.h"

#include "base/huge_pages.h"
#include "base/parallel.h"
#include "kernel/shapes/exact_face.h"
#include "math/unit_vector.h"
#include "scene/brep/body.h"
#include "scene/shading_mesh.h"

namespace raywright {
namespace {

constexpr size_t kValuesPerTask = 1 << 14;

template <typename T>
void reverse_winding(std::vector<std::array<T, 3>>& triangles) {
  for (auto& corners : triangles) std::swap(corners[1], corners[2]);
}

template <typename Value>
std::vector<std::array<Value, 3>> by_triangle(const CornerAttribute<Value>& attribute,
                                              const ShadingMesh& mesh) {
  std::vector<std::array<Value, 3>> values(attribute.empty() ? 0 : mesh.triangles.size());
  parallel_for(values.size(), kValuesPerTask,
               [&](size_t i) { values[i] = attribute.at(mesh.corners[i], mesh.triangles[i]); });
  return values;
}

void transform_normals(std::vector<std::array<uint32_t, 3>>& normals, const Transform& transform) {
  const double size = transform.x.x;
  if (size > 0 && Transform{transform.x, transform.y, transform.z} == Transform::scaling(Vec3d::all(size)))
    return;
  // Packing takes any length, so it is enough that floats can hold them.
  Transform inverse = transform.inverse();
  inverse =
      Transform::scaling(Vec3d::all(1 / max_component(abs(inverse.x) + abs(inverse.y) + abs(inverse.z)))) *
      inverse;
  parallel_for(normals.size(), kValuesPerTask, [&](size_t i) {
    if (normals[i][0] == kNoUnitVector) return;
    std::array<Vec3f, 3> own = unpack_corner_normals(normals[i]);
    for (Vec3f& normal : own) normal = to_float(inverse.transposed(to_double(normal)));
    normals[i] = pack_corner_normals(own);
  });
}

std::vector<std::array<uint32_t, 3>> packed_tangents(const CornerAttribute<Vec3f>& tangents,
                                                     const ShadingMesh& mesh, const Transform& transform) {
  std::vector<std::array<uint32_t, 3>> packed(tangents.empty() ? 0 : mesh.triangles.size());
  parallel_for(packed.size(), kValuesPerTask, [&](size_t i) {
    std::array<Vec3f, 3> own = tangents.at(mesh.corners[i], mesh.triangles[i]);
    for (Vec3f& tangent : own) tangent = to_float(normalize(transform.vector(to_double(tangent))));
    packed[i] = pack_corner_normals(own);
  });
  return packed;
}

const ExactFaces* exact_faces(const Mesh& mesh, const Transform& transform, Storage& storage) {
  if (!mesh.exact) return nullptr;
  const Transform to_surfaces = transform.inverse();
  if (!is_finite(to_surfaces.origin)) return nullptr;
  const brep::Facets& facets = storage.share(mesh.exact);
  return &storage.keep_one(
      ExactFaces{to_surfaces, facets.body->surfaces, facets.surfaces, facets.faces, facets.precision});
}

}  // namespace

CompiledMesh compile_mesh(const Mesh& mesh, const Transform& transform, Storage& storage, bool shades) {
  ShadingMesh shading = prepare_for_shading(mesh, shades);
  if (transform.determinant() < 0) {
    reverse_winding(shading.triangles);
    reverse_winding(shading.corners);
    reverse_winding(shading.normals);
  }
  transform_normals(shading.normals, transform);

  std::vector<uint16_t> slots(shading.faces.size());
  for (size_t i = 0; i < slots.size(); ++i) slots[i] = mesh.face_materials[shading.faces[i]];
  std::vector<Vec3f> positions = huge_page_vector<Vec3f>(mesh.positions.size());
  parallel_for(positions.size(), kValuesPerTask,
               [&](size_t i) { positions[i] = to_float(transform.point(mesh.positions[i])); });

  const Part part{.normals = storage.keep(std::move(shading.normals)),
                  .tangents = storage.keep(packed_tangents(mesh.tangents, shading, transform)),
                  .bitangents = storage.keep(packed_tangents(mesh.bitangents, shading, transform)),
                  .uvs = storage.keep(by_triangle(mesh.uvs, shading)),
                  .second_uvs = storage.keep(by_triangle(mesh.second_uvs, shading)),
                  .colors = storage.keep(by_triangle(mesh.colors, shading)),
                  .alphas = storage.keep(by_triangle(mesh.alphas, shading)),
                  .slots = storage.keep(std::move(slots)),
                  .exact = exact_faces(mesh, transform, storage)};
  return {std::move(positions), std::move(shading.triangles), part};
}

}  // namespace raywright
