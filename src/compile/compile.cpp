#include "compile/compile.h"

#include <deque>
#include <unordered_map>

#include "compile/environment.h"
#include "compile/materials.h"
#include "compile/mesh.h"
#include "compile/tables.h"
#include "scene/extent.h"
#include "scene/placement.h"

namespace raywright {
namespace {

/// The middle of the typical shape, so that neither a vast floor nor a stray speck pulls it away.
Vec3d choose_origin(const std::vector<Placement>& placed, BoundsCache& bounds) {
  if (placed.empty()) return {};
  std::array<std::vector<double>, 3> centers;
  for (const Placement& placement : placed) {
    const Vec3d center = placement.to_world.point(bounds.of(*placement.shape).center());
    for (int axis = 0; axis < 3; ++axis) centers[axis].push_back(center[axis]);
  }
  Vec3d origin;
  for (int axis = 0; axis < 3; ++axis) {
    const auto middle = centers[axis].begin() + std::ssize(placed) / 2;
    std::ranges::nth_element(centers[axis], middle);
    origin[axis] = *middle;
  }
  return origin;
}

class GeometryCompiler {
 public:
  explicit GeometryCompiler(CompiledWorld& result) : result_(result), materials_(result.storage) {}

  void compile(std::vector<Placement> placed) {
    World& world = result_.world;
    world.origin = choose_origin(placed, bounds_);
    for (const Placement& placement : placed) ++prototypes_[std::get<MeshPtr>(*placement.shape).get()].uses;
    for (Placement& placement : placed) {
      placement.to_world.origin -= world.origin;
      add_mesh(*std::get<MeshPtr>(*placement.shape), placement);
    }
    world.geometry.root = build_tree(triangles_, items_, result_.trees).root;
    world.geometry.block = result_.trees.data();
    world.geometry.instances = result_.storage.keep(std::move(instances_));
    world.parts = result_.storage.keep(std::move(parts_));
    materials_.finish(world);
  }

 private:
  /// A mesh with a tree of its own, around its own centre.
  struct Prototype {
    size_t uses = 0;
    std::optional<Tree> tree;
    Part part;
  };

  void add_mesh(const Mesh& mesh, const Placement& placement) {
    const auto number = static_cast<uint32_t>(parts_.size());
    Prototype& prototype = prototypes_[&mesh];
    // Entering an instance costs more than testing one leaf of triangles.
    const bool shared = prototype.uses > 1 && mesh.triangle_count() > kBvhWidth;
    Part part;
    if (shared && is_finite(placement.to_world.inverse().origin)) {
      add_instance(mesh, placement, prototype, number);
      part = prototype.part;
    } else {
      const CompiledMesh& compiled =
          meshes_.emplace_back(compile_mesh(mesh, placement.to_world, result_.storage));
      triangles_.push_back(compiled.as_part(number));
      part = compiled.part;
    }
    if (placement.replaces_materials) part = {.normals = part.normals, .uvs = part.uvs};
    part.first_slot = materials_.slots_for(mesh, placement);
    parts_.push_back(part);
  }

  void add_instance(const Mesh& mesh, const Placement& placement, Prototype& prototype, uint32_t part) {
    const Vec3d center = bounds_.of(*placement.shape).center();
    if (!prototype.tree) {
      const CompiledMesh compiled = compile_mesh(mesh, Transform::translation(-center), result_.storage);
      prototype.tree = build_tree(std::array{compiled.as_part(0)}, {}, result_.trees);
      prototype.part = compiled.part;
    }
    const Bounds3f& box = prototype.tree->bounds;
    if (box.empty()) return;
    const Transform to_world = placement.to_world * Transform::translation(center);
    items_.push_back({round_outwards(to_world.bounds({to_double(box.lower), to_double(box.upper)})),
                      NodeRef::to(NodeRef::kInstance, static_cast<uint32_t>(instances_.size()))});
    instances_.push_back({to_world.inverse(), prototype.tree->root, part, to_world});
  }

  CompiledWorld& result_;
  MaterialList materials_;
  BoundsCache bounds_;
  std::unordered_map<const Mesh*, Prototype> prototypes_;
  std::deque<CompiledMesh> meshes_;
  std::vector<TreeTriangles> triangles_;
  std::vector<TreeItem> items_;
  std::vector<Instance> instances_;
  std::vector<Part> parts_;
};

}  // namespace

CompiledWorld compile(const Scene& scene) {
  CompiledWorld result;
  GeometryCompiler(result).compile(placements(*scene.root));
  result.world.environment = compile_environment(scene.environment, result.storage);
  result.world.tables = &shared_tables();
  return result;
}

View compile_view(const Camera& camera, Size size, const World& world) {
  const Frame<double> axes = camera_axes(camera);
  const double pixel = 2 * std::tan(radians(camera.fov) / 2) / size.height;
  const Vec3d across = axes.x * pixel;
  const Vec3d down = axes.y * -pixel;
  return {to_float(camera.from - world.origin),
          to_float(-axes.z - across * (size.width / 2.0) - down * (size.height / 2.0)), to_float(across),
          to_float(down)};
}

}  // namespace raywright
