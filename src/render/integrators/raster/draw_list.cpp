#include "render/integrators/raster/draw_list.h"

#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "compile/materials.h"
#include "compile/sharing.h"
#include "compile/tessellate.h"
#include "math/stretch.h"
#include "math/unit_vector.h"
#include "scene/surface.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// Coarser facets leave room between a wireframe's lines.
constexpr double kWireframeErrorInPixels = 0.75;

bool gives_light(const Placement& placement) {
  bool found = emits(placement.material) || emits(*placement.shape);
  if (const auto* csg = std::get_if<Shared<Csg>>(placement.shape)) {
    for (const NodePtr& operand : (*csg)->operands)
      for_each_placement(*operand, [&](const Placement& inner) { found = found || gives_light(inner); });
  }
  return found;
}

/// Whether nearly all of a large mesh's area is in triangles of a pixel or two. Then smoothing, which takes
/// far longer than drawing, would change nothing that can be seen.
bool is_finer_than(const Mesh& mesh, double pixel) {
  constexpr size_t kFacesPerTask = 1 << 16;
  constexpr double kSmallArea = 2;
  constexpr double kMostCoarseShare = 0.02;
  if (mesh.face_count() < 4 * kFacesPerTask) return false;
  std::vector<Vec2d> areas(mesh.face_count() / kFacesPerTask + 1);
  parallel_chunks(mesh.face_count(), kFacesPerTask, [&](size_t begin, size_t end) {
    Vec2d sum;
    for (size_t face = begin; face < end; ++face) {
      const double area = length(mesh.area_vector_of(face));
      sum = sum + Vec2d{area, area > kSmallArea * square(pixel) ? area : 0};
    }
    areas[begin / kFacesPerTask] = sum;
  });
  const auto [all, coarse] = std::accumulate(areas.begin(), areas.end(), Vec2d{});
  return coarse <= kMostCoarseShare * all;
}

/// With no look at how its faces join.
ShadingMesh merely_split(const Mesh& mesh) {
  ShadingMesh split;
  if (mesh.face_starts.empty()) return split;
  split.corners = triangulate(mesh);
  if (!mesh.face_materials.empty()) split.faces = faces_of_triangles(mesh);
  return split;
}

/// The diagonals that split a polygon get no line, and show no change of shade.
void line_polygons(DrawnMesh& drawn) {
  const Mesh& mesh = *drawn.mesh;
  for (size_t face = 0; face + 1 < mesh.face_starts.size(); ++face) {
    const size_t start = mesh.face_start(face);
    const size_t size = mesh.face_size(face);
    const Vec3f normal = to_float(normalize(mesh.area_vector_of(face)));
    for (const Triangle& corners : std::span(drawn.shading.corners).subspan(start - 2 * face, size - 2)) {
      uint8_t& sides = drawn.lined_sides.emplace_back();
      for (size_t k = 0; k < 3; ++k) {
        if (corners[(k + 1) % 3] - start == (corners[k] - start + 1) % size) sides |= 1U << k;
      }
      if (mesh.normals.empty())
        drawn.shading.normals.push_back(pack_corner_normals({normal, normal, normal}));
    }
  }
}

/// Each face of a refined cage has vertices of its own, so the cage's edges are the sides that have no mate.
void line_cage(DrawnMesh& drawn) {
  const std::vector<uint32_t>& corners = drawn.mesh->corners;
  std::vector<std::pair<std::pair<uint32_t, uint32_t>, uint32_t>> sides;
  for (uint32_t side = 0; side < corners.size(); ++side)
    sides.emplace_back(std::minmax(corners[side], corners[next_side(side)]), side);
  std::ranges::sort(sides);
  double lines = 0;
  drawn.lined_sides.resize(corners.size() / 3);
  for (size_t i = 0; i < sides.size(); ++i) {
    const auto [ends, side] = sides[i];
    if ((i > 0 && sides[i - 1].first == ends) || (i + 1 < sides.size() && sides[i + 1].first == ends))
      continue;
    drawn.lined_sides[side / 3] |= 1U << side % 3;
    lines += 1;
  }
  drawn.refinement = static_cast<double>(corners.size()) / lines;
}

class DrawListMaker {
 public:
  DrawListMaker(const Scene& scene, const RenderSettings& settings, DrawList& list)
      : scene_(scene),
        list_(list),
        size_(settings.size),
        picture_(settings.pass == Pass::kPicture),
        wireframe_(picture_ && settings.method == MethodKind::kWireframe),
        viewpoint_(viewpoint_of(*scene.camera, settings.size)),
        recentre_(Transform::translation(-std::exchange(viewpoint_.eye, {}))),
        tessellator_({.viewpoint = viewpoint_,
                      .pixels = wireframe_ ? kWireframeErrorInPixels : TessellationOptions().pixels}),
        materials_(list.storage) {}

  void make() {
    for_each_placement(*scene_.root, [&](const Placement& placement) { add(placement); },
                       {.to_world = recentre_});
    parallel_for(uses_.size(), 1, [&](size_t i) { prepare(uses_[i], list_.meshes[i]); });
    Scene lit{.root = std::make_shared<Node>(std::move(emitters_)), .environment = scene_.environment};
    for (const Light& light : scene_.lights) lit.lights.push_back(transformed(light, recentre_));
    list_.lights = compile(lit);
    // What goes by the position needs the scene's own coordinates.
    list_.surfaces.origin = list_.lights.world.origin + scene_.camera->from;
    look_from(viewpoint_of(*scene_.camera, size_), list_.surfaces);
    materials_.finish(list_.surfaces);
  }

 private:
  struct MeshUse {
    bool refined;
    bool emits = false;
    /// The least that a pixel spans of it, in its own units.
    double pixel = kInfinityOf<double>;
  };

  void add(const Placement& placement) {
    const bool emitter = picture_ && gives_light(placement);
    if (emitter) {
      emitters_.children.push_back(
          std::make_shared<Node>(Node{.transform = placement.to_world,
                                      .material = {MaterialPtr(), placement.material},
                                      .replaces_materials = placement.replaces_materials,
                                      .shape = *placement.shape}));
    }
    if (const Material* own = placement.material;
        own != nullptr && (own->is_boundary() || (picture_ && own->catches_shadows)))
      return;
    const Bounds3d box = tessellator_.boxes.of(*placement.shape);
    if (!list_.projection.footprint(box, list_.projection.to_clip * placement.to_world)) return;

    const MeshPtr mesh = tessellator_.mesh_of(placement);
    const auto [entry, added] = numbers_.try_emplace(mesh.get(), uses_.size());
    if (added) {
      list_.meshes.push_back({mesh, tessellator_.boxes.of(mesh)});
      uses_.push_back({std::holds_alternative<Shared<Subdivision>>(*placement.shape)});
    }
    MeshUse& use = uses_[entry->second];
    use.emits = use.emits || emitter;
    if (mesh->normals.empty() || added) {
      use.pixel = std::min(use.pixel, pixel_width_at(viewpoint_, box, placement.to_world) /
                                          greatest_stretch(placement.to_world));
    }
    list_.placements.push_back({placement.to_world, &list_.meshes[entry->second],
                                materials_.slots_for(*mesh, placement), placement.replaces_materials});
  }

  void prepare(const MeshUse& use, DrawnMesh& drawn) const {
    const Mesh& mesh = *drawn.mesh;
    // Which side is the outside matters only to what glows.
    const bool needs_analysis =
        !wireframe_ && (use.emits || (needs_normals_found(mesh) && !is_finer_than(mesh, use.pixel)));
    drawn.shading = needs_analysis ? prepare_for_shading(mesh) : merely_split(mesh);
    if (wireframe_) (use.refined ? line_cage : line_polygons)(drawn);
  }

  const Scene& scene_;
  DrawList& list_;
  Size size_;
  bool picture_, wireframe_;
  Viewpoint viewpoint_;
  Transform recentre_;
  Tessellator tessellator_;
  MaterialList materials_;
  Node emitters_;
  std::unordered_map<const Mesh*, size_t> numbers_;
  /// One for each of the list's meshes.
  std::vector<MeshUse> uses_;
};

}  // namespace

DrawList::DrawList(const Scene& scene, const RenderSettings& settings)
    : projection(*scene.camera, settings.size), backdrop(scene.backdrop), ambient(scene.ambient) {
  DrawListMaker(scene, settings, *this).make();
}

}  // namespace raywright
