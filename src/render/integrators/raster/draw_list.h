// A scene as the rasterisers read it: meshes in their places, with no BVH over them.
#pragma once

#include <deque>

#include "compile/compile.h"
#include "render/integrators/raster/projection.h"
#include "render/settings.h"
#include "scene/shading_mesh.h"

namespace raywright {

/// Reads the mesh where it lies, so a huge one costs no more memory.
struct DrawnMesh {
  Triangle corners(uint32_t triangle) const {
    return shading.corners.empty() ? Triangle{3 * triangle, 3 * triangle + 1, 3 * triangle + 2}
                                   : shading.corners[triangle];
  }

  /// Indices of positions.
  Triangle vertices(uint32_t triangle) const {
    if (!shading.triangles.empty()) return shading.triangles[triangle];
    const auto [a, b, c] = corners(triangle);
    return {mesh->corners[a], mesh->corners[b], mesh->corners[c]};
  }

  std::array<Vec3d, 3> points(uint32_t triangle, const Transform& transform) const {
    const auto [a, b, c] = vertices(triangle);
    return {transform.point(mesh->positions[a]), transform.point(mesh->positions[b]),
            transform.point(mesh->positions[c])};
  }

  MeshPtr mesh;
  Bounds3d box;
  /// Whatever of this is empty is as the mesh has it.
  ShadingMesh shading{};
  /// For a wireframe: bit k says whether a line runs from a triangle's corner k to the next. If empty, all
  /// do.
  std::vector<uint8_t> lined_sides{};
  /// How many triangles lie across one polygon of a cage.
  double refinement = 1;
};

struct DrawnPlacement {
  /// To the scene's space, moved so that the eye is at (0, 0, 0).
  Transform to_world;
  const DrawnMesh* mesh;
  uint32_t first_slot;
  bool replaces_materials;
};

/// One triangle of one placement.
struct DrawnTriangle {
  uint32_t placement = kNone, triangle = 0;

  bool found() const { return placement != kNone; }
  auto operator<=>(const DrawnTriangle&) const = default;
};

/// It does not need its scene any more.
struct DrawList {
  /// The scene must have a camera. What is out of its view is left out.
  DrawList(const Scene& scene, const RenderSettings& settings);

  const WorldMaterial& material_of(DrawnTriangle drawn) const {
    const DrawnPlacement& placement = placements[drawn.placement];
    const std::vector<uint16_t>& slots = placement.mesh->mesh->face_materials;
    const std::vector<uint32_t>& faces = placement.mesh->shading.faces;
    const uint32_t own = placement.replaces_materials || slots.empty()
                             ? 0
                             : slots[faces.empty() ? drawn.triangle : faces[drawn.triangle]];
    return surfaces.materials[surfaces.material_slots[placement.first_slot + own]];
  }

  /// A strip's triangles lie all over memory. Asking for several before their use overlaps the waits.
  [[gnu::always_inline]] void prefetch(DrawnTriangle drawn) const {
    const DrawnMesh& mesh = *placements[drawn.placement].mesh;
    for (const uint32_t vertex : mesh.vertices(drawn.triangle))
      __builtin_prefetch(&mesh.mesh->positions[vertex]);
  }

  Projection projection;
  std::deque<DrawnMesh> meshes;
  std::deque<DrawnPlacement> placements;
  /// Only the lights, the surroundings and the shapes that glow.
  CompiledWorld lights;
  /// Only the placements' materials.
  World surfaces;
  Storage storage;
  std::optional<Backdrop> backdrop;
  Color ambient;
};

}  // namespace raywright
