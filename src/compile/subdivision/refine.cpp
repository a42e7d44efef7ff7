#include "compile/subdivision/refine.h"

#include <fmt/format.h>

#include <atomic>

#include "base/error.h"
#include "base/parallel.h"
#include "compile/subdivision/dicing.h"

namespace raywright {
namespace {

void check_refined_size(double triangles, const char* advice) {
  if (triangles > kMaxRefinedTriangles) {
    throw Error(fmt::format("a subdivision surface would have more than {} triangles; {}",
                            kMaxRefinedTriangles, advice));
  }
}

/// Faces keep vertices of their own, for their own normals and seams. Those at one place are joined later.
Mesh refined_mesh(const Mesh& cage, const LimitSurface& surface, const Fineness& fineness) {
  std::vector<Dice> faces(surface.face_count());
  std::atomic<size_t> triangles = 0;
  parallel_for(faces.size(), 1, [&](size_t i) {
    LimitFace face(surface, static_cast<uint32_t>(i));
    faces[i] = dice_fully(face, fineness);
    check_refined_size(static_cast<double>(triangles += faces[i].triangles.size()), "give it a few levels");
  });

  Mesh mesh;
  mesh.materials = cage.materials;
  mesh.is_verbatim = cage.is_verbatim;
  mesh.corners.reserve(3 * triangles);
  for (uint32_t i = 0; i < faces.size(); ++i) {
    const Dice dice = std::move(faces[i]);
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const Vec3d position : dice.positions) mesh.positions.push_back(position + surface.center());
    for (const LimitShading& shading : dice.shading) {
      mesh.normals.values.push_back(shading.normal);
      mesh.uvs.values.push_back(shading.uv);
      if (surface.has_colors()) mesh.colors.values.push_back(shading.color);
    }
    for (const Triangle& triangle : dice.triangles) {
      for (const uint32_t vertex : triangle) mesh.corners.push_back(first + vertex);
    }
    if (!cage.face_materials.empty()) {
      mesh.face_materials.resize(mesh.face_count(), cage.face_materials[surface.source_face(i)]);
    }
  }
  return mesh;
}

}  // namespace

Mesh refine(const Subdivision& subdivision, double share) {
  const Mesh& cage = *subdivision.cage;
  const std::optional<int>& levels = subdivision.levels;
  if (levels) {
    // Catmull-Clark's first step makes a quad, or two triangles, of each corner.
    const double at_level_0 = subdivision.scheme == Subdivision::Scheme::kLoop
                                  ? static_cast<double>(cage.triangle_count())
                                  : static_cast<double>(cage.corners.size()) / 2;
    check_refined_size(at_level_0 * std::pow(4.0, *levels), "give it fewer levels, or none");
  }
  const LimitSurface surface(subdivision);
  return refined_mesh(cage, surface,
                      levels ? Fineness::of_levels(*levels) : Fineness::within(share * surface.size()));
}

}  // namespace raywright
