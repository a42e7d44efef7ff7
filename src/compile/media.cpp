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

/// Returns the solids that may touch another, and adds the boxes of the rest to `lone`.
std::vector<Placement> set_lone_apart(const std::vector<Placement>& solids, BoundsCache& cache,
                                      std::vector<Bounds3d>& lone) {
  constexpr size_t kMostToCompare = 4096;
  if (solids.size() > kMostToCompare) return solids;
  std::vector<Bounds3d> boxes;
  for (const Placement& solid : solids) {
    const Bounds3d box = cache.of(*solid.shape, solid.to_world);
    // Rays step over two surfaces that are only a few roundings apart.
    const Vec3d margin = Vec3d::all(rounding_error<float>(256) * (length(box.size()) + length(box.center())));
    boxes.push_back({box.lower - margin, box.upper + margin});
  }
  std::vector<Placement> touching;
  for (size_t i = 0; i < solids.size(); ++i) {
    const auto meets = [&](const Bounds3d& other) {
      return &other != &boxes[i] && !overlap(other, boxes[i]).empty();
    };
    // Any light, or any part of the lens, may lie in a fog.
    if (!solids[i].material->refracts() || std::ranges::any_of(boxes, meets)) {
      touching.push_back(solids[i]);
    } else {
      lone.push_back(boxes[i]);
    }
  }
  return touching;
}

bool has_grids(const Material& material) {
  return material.interior.grids != nullptr || (material.exterior && material.exterior->grids != nullptr);
}

class GridPlacer {
 public:
  NodePtr place(const NodePtr& node, const Transform& parent) {
    if (!holds_grids(*node)) return node;
    const Transform to_scene = parent * node->transform;
    Node copy = *node;
    if (const MaterialPtr& own = node->material; own && has_grids(*own) && to_scene != Transform{}) {
      copy.material =
          std::make_shared<Material>(with_media(own.get(), transformed(own->interior_source, to_scene),
                                                transformed(own->exterior_source, to_scene)));
    }
    for (NodePtr& child : copy.children) child = place(child, to_scene);
    if (const auto* csg = std::get_if<Shared<Csg>>(&node->shape)) {
      Csg solid = **csg;
      for (NodePtr& operand : solid.operands) operand = place(operand, to_scene);
      copy.shape = std::make_shared<const Csg>(std::move(solid));
    }
    return std::make_shared<Node>(std::move(copy));
  }

 private:
  bool holds_grids(const Node& node) {
    if (node.material && has_grids(*node.material)) return true;
    const auto* csg = std::get_if<Shared<Csg>>(&node.shape);
    if (node.children.empty() && csg == nullptr) return false;
    if (const auto known = known_.find(&node); known != known_.end()) return known->second;
    const auto any_does = [&](const std::vector<NodePtr>& nodes) {
      return std::ranges::any_of(nodes, [&](const NodePtr& inner) { return holds_grids(*inner); });
    };
    const bool holds = any_does(node.children) || (csg != nullptr && any_does((*csg)->operands));
    return known_[&node] = holds;
  }

  std::unordered_map<const Node*, bool> known_;
};

}  // namespace

NodePtr with_placed_grids(const NodePtr& root) {
  return GridPlacer().place(root, {});
}

Media compile_media(const Scene& scene, const Transform& recentre, BuildContext& context,
                    std::vector<Bounds3d>& lone) {
  if (!context.materials.any_holds_medium()) return {};
  std::vector<Placement> clear;
  for_each_placement(*scene.root,
                     [&](Placement solid) {
                       const Material* material = single_material(solid);
                       if (material == nullptr || !material->has_interior() || material->names_its_media ||
                           solid.moves || clear.size() > kMostMedia)
                         return;
                       solid.material = material;
                       if (is_finite(solid.to_world.inverse().origin)) clear.push_back(solid);
                     },
                     {.to_world = recentre});
  if (clear.empty() || clear.size() > kMostMedia) return {};
  std::vector<Placement> touching = set_lone_apart(clear, context.boxes, lone);
  if (!holds_eye_or_light(lone, scene, recentre)) clear = std::move(touching);
  if (clear.empty()) return {};
  SolidCheck check;
  std::erase_if(clear, [&](const Placement& solid) { return check.fault_of(*solid.shape).has_value(); });

  // Between equal priorities the smaller solid wins, as ice does in water and a bubble in glass.
  std::ranges::stable_sort(clear, {}, [&](const Placement& solid) {
    const Vec3d size = context.boxes.of(*solid.shape).size();
    return std::pair(-solid.material->interior.priority,
                     size.x * size.y * size.z * std::abs(solid.to_world.determinant()));
  });
  std::vector<PlacedShape> solids;
  std::vector<BvhItem> items;
  for (const Placement& solid : clear) {
    const Csg alone{Csg::Operation::kUnion, {std::make_shared<Node>(Node{.shape = *solid.shape})}};
    const std::optional<Piece> piece = is_simple(*solid.shape) ? context.pieces_of(*solid.shape).front()
                                                               : compile_csg(alone, solid, context);
    if (!piece) continue;
    const Transform to_world = settled(solid, context.boxes);
    items.push_back({round_outwards(to_world.bounds(piece->bounds)),
                     NodeRef::to(NodeRef::kShape, static_cast<uint32_t>(solids.size()))});
    solids.push_back({to_world.inverse(), piece->primitive, context.materials.index_of(solid.material)});
  }
  return {build_bvh({}, items, context.bvhs).root, context.storage.keep(std::move(solids))};
}

bool holds_eye_or_light(std::span<const Bounds3d> boxes, const Scene& scene, const Transform& recentre) {
  const auto holds = [&](Vec3d point) {
    const Bounds3d spot{recentre.point(point), recentre.point(point)};
    return std::ranges::any_of(boxes, [&](const Bounds3d& box) { return !overlap(box, spot).empty(); });
  };
  const auto holds_light = [&](const Light& light) {
    return std::holds_alternative<PointLight>(light) && holds(std::get<PointLight>(light).position);
  };
  return (scene.camera && holds(scene.camera->from)) || std::ranges::any_of(scene.lights, holds_light);
}

Transform settled(const Placement& placement, BoundsCache& boxes) {
  const Material* material = single_material(placement);
  if (material == nullptr || !material->has_interior()) return placement.to_world;
  const Vec3d center = boxes.of(*placement.shape).center();
  return placement.to_world * Transform::translation(center) *
         Transform::scaling(Vec3d::all(1 + rounding_error<float>(16))) * Transform::translation(-center);
}

}  // namespace raywright
