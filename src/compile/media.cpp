#include "compile/media.h"

#include "compile/csg.h"
#include "scene/solid.h"

namespace raywright {
namespace {

/// Past this many, each solid is taken to stand in air, as asking about them all would cost too much memory.
constexpr size_t kMostMedia = 1 << 20;

/// What a shape is made of, if it is all of one material. CSG goes by its first operand.
const Material* single_material(const Placement& placement) {
  if (const auto* csg = std::get_if<Shared<Csg>>(placement.shape);
      csg != nullptr && !(*csg)->operands.empty()) {
    const Node* node = (*csg)->operands.front().get();
    Placement first = placement.of(*node);
    while (!first.has_shape() && !node->children.empty())
      first = first.of(*(node = node->children.front().get()));
    return single_material(first);
  }
  const auto* mesh = std::get_if<MeshPtr>(placement.shape);
  if (mesh == nullptr || placement.replaces_materials || (*mesh)->materials.empty())
    return placement.material;
  if ((*mesh)->materials.size() > 1) return nullptr;
  return (*mesh)->materials.front() ? (*mesh)->materials.front().get() : placement.material;
}

}  // namespace

Media compile_media(const Scene& scene, const Transform& recentre, Workshop& workshop, Bounds3d& lone) {
  if (!workshop.materials.any_refracts()) return {};
  std::vector<Placement> clear;
  for_each_placement(*scene.root,
                     [&](Placement solid) {
                       const Material* material = single_material(solid);
                       if (material == nullptr || !material->refracts() || clear.size() > kMostMedia) return;
                       solid.material = material;
                       if (is_finite(solid.to_world.inverse().origin)) clear.push_back(solid);
                     },
                     {.to_world = recentre});
  if (clear.empty() || clear.size() > kMostMedia) return {};
  if (clear.size() == 1) {
    lone = workshop.boxes.of(*clear.front().shape, clear.front().to_world);
    if (!holds_eye_or_light(lone, scene, recentre)) return {};
  }
  SolidCheck check;
  std::erase_if(clear, [&](const Placement& solid) { return check.fault_of(*solid.shape).has_value(); });

  // Between equal priorities the smaller solid wins, as ice does in water and a bubble in glass.
  std::ranges::stable_sort(clear, {}, [&](const Placement& solid) {
    const Vec3d size = workshop.boxes.of(*solid.shape).size();
    return std::pair(-solid.material->priority,
                     size.x * size.y * size.z * std::abs(solid.to_world.determinant()));
  });
  std::vector<PlacedShape> solids;
  std::vector<TreeItem> items;
  for (const Placement& solid : clear) {
    const Csg alone{Csg::Operation::kUnion, {std::make_shared<Node>(Node{.shape = *solid.shape})}};
    const std::optional<Piece> piece = is_simple(*solid.shape) ? workshop.pieces_of(*solid.shape).front()
                                                               : compile_csg(alone, solid, workshop);
    if (!piece) continue;
    const Transform to_world = settled(solid, workshop.boxes);
    items.push_back({round_outwards(to_world.bounds(piece->bounds)),
                     NodeRef::to(NodeRef::kShape, static_cast<uint32_t>(solids.size()))});
    solids.push_back({to_world.inverse(), piece->primitive, workshop.materials.index_of(solid.material)});
  }
  return {build_tree({}, items, workshop.trees).root, workshop.storage.keep(std::move(solids))};
}

bool holds_eye_or_light(const Bounds3d& box, const Scene& scene, const Transform& recentre) {
  const auto holds = [&](Vec3d point) {
    return !overlap(box, {recentre.point(point), recentre.point(point)}).empty();
  };
  const auto holds_light = [&](const Light& light) {
    return std::holds_alternative<PointLight>(light) && holds(std::get<PointLight>(light).position);
  };
  return (scene.camera && holds(scene.camera->from)) || std::ranges::any_of(scene.lights, holds_light);
}

Transform settled(const Placement& placement, BoundsCache& boxes) {
  const Material* material = single_material(placement);
  if (material == nullptr || !material->refracts()) return placement.to_world;
  const Vec3d center = boxes.of(*placement.shape).center();
  return placement.to_world * Transform::translation(center) *
         Transform::scaling(Vec3d::all(1 + rounding_error<float>(16))) * Transform::translation(-center);
}

}  // namespace raywright
