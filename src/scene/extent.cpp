#include "scene/extent.h"

#include "base/parallel.h"
#include "scene/mesh_reach.h"
#include "scene/sweep.h"

namespace raywright {
namespace {

constexpr double kNoReach = -kInfinityOf<double>;

double reach_of(const Bounds3d& box, Vec3d direction) {
  return box.empty() ? kNoReach : dot(box.center(), direction) + dot(box.size(), abs(direction)) / 2;
}

/// Nothing, unless the shape is one that has a formula for it.
std::optional<double> simple_reach(const Shape& shape, Vec3d d) {
  using Reach = std::optional<double>;
  const auto across = [&] { return std::sqrt(square(d.x) + square(d.z)); };
  return std::visit(
      Overloaded{
          [](std::monostate) -> Reach { return kNoReach; }, [&](Sphere) -> Reach { return length(d); },
          [&](Box) -> Reach { return dot(abs(d), Vec3d::all(1)); }, [&](Disk) -> Reach { return across(); },
          [&](Quad) -> Reach { return std::max(d.x, 0.0) + std::max(d.y, 0.0); },
          [&](Cone cone) -> Reach { return std::max(across() - d.y, cone.top_radius * across() + d.y); },
          [&](Torus torus) -> Reach { return across() + torus.minor * length(d); },
          [&](Sector sector) -> Reach {
            if (sector.of == Sector::Of::kDisk) return across();
            if (sector.of == Sector::Of::kCylinder) return across() + std::abs(d.y);
            const double y =
                std::clamp<double>(d.y / std::max(length(d), kLeastPositive), sector.lower, sector.upper);
            return across() * std::sqrt(1 - y * y) + d.y * y;
          },
          []<typename T>(const Shared<T>&) -> Reach { return {}; }},
      shape);
}

template <typename Reach>
Bounds3d bounds_by(const Reach& reach) {
  return {{-reach({-1, 0, 0}), -reach({0, -1, 0}), -reach({0, 0, -1})},
          {reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})}};
}

Bounds3d curve_bounds(const Curve& curve) {
  const std::vector<Sweep> sweeps = sweeps_of(curve);
  return bounds_by([&](Vec3d axis) { return raywright::reach_of(sweeps, axis); });
}

Bounds3d csg_bounds(const Csg& csg, BoundsCache& boxes) {
  if (csg.operands.empty()) return {};
  Bounds3d box = boxes.of(*csg.operands.front());
  for (const NodePtr& operand : std::span(csg.operands).subspan(1)) {
    if (csg.operation == Csg::Operation::kUnion) box.extend(boxes.of(*operand));
    if (csg.operation == Csg::Operation::kIntersection) box = overlap(box, boxes.of(*operand));
  }
  return box;
}

/// Null unless it is a shape whose reach comes from sampling it.
const void* sampled_identity(const Shape& shape) {
  using Identity = const void*;
  return std::visit(Overloaded{[](const Shared<Csg>& csg) -> Identity {
                                 return csg->operation == Csg::Operation::kUnion ? nullptr : csg.get();
                               },
                               [](const MeshPtr&) -> Identity { return nullptr; },
                               [](const Shared<Curve>&) -> Identity { return nullptr; },
                               [](const Shared<PointCloud>&) -> Identity { return nullptr; },
                               []<typename T>(const Shared<T>& other) -> Identity { return other.get(); },
                               [](const auto&) -> Identity { return nullptr; }},
                    shape);
}

std::span<const NodePtr> united_in(const Shape& shape) {
  const auto* csg = std::get_if<Shared<Csg>>(&shape);
  if (csg == nullptr || (*csg)->operation != Csg::Operation::kUnion) return {};
  return (*csg)->operands;
}

}  // namespace

Bounds3d BoundsCache::of(const Shape& shape, const Transform& transform) {
  if (!is_simple(shape)) return transform.bounds(of_large(shape));
  return bounds_by([&](Vec3d axis) {
    return *simple_reach(shape, transform.transposed(axis)) + dot(transform.origin, axis);
  });
}

Bounds3d BoundsCache::of_large(const Shape& shape) {
  const auto once = [&](const auto& pointer, const auto& find) {
    const auto entry = known_.find(pointer.get());
    return entry != known_.end() ? entry->second : known_[pointer.get()] = find(*pointer);
  };
  const auto of_mesh = [&](const Mesh& mesh) { return reach_of(mesh).bounds(); };
  return std::visit(
      Overloaded{[&](const MeshPtr& mesh) { return once(mesh, of_mesh); },
                 [&](const Shared<Subdivision>& surface) { return once(surface->cage, of_mesh); },
                 [&](const Shared<Csg>& csg) {
                   return once(csg, [&](const Csg& solid) { return csg_bounds(solid, *this); });
                 },
                 [&](const Shared<Curve>& curve) { return once(curve, curve_bounds); },
                 [](const Shared<PointCloud>& cloud) { return cloud->bounds; },
                 [](const Shared<Quadric>& quadric) { return quadric->box; },
                 [](const Shared<Implicit>& implicit) { return implicit->box; },
                 [](const auto&) { return Bounds3d{}; }},
      shape);
}

const MeshReach& BoundsCache::reach_of(const Mesh& mesh) {
  std::shared_ptr<const MeshReach>& known = meshes_[&mesh];
  if (!known) known = std::make_shared<MeshReach>(mesh);
  return *known;
}

void BoundsCache::prepare(std::span<const Mesh* const> meshes) {
  std::vector<decltype(meshes_)::pointer> unknown;
  for (const Mesh* mesh : meshes) {
    if (const auto [entry, is_new] = meshes_.try_emplace(mesh); is_new) unknown.push_back(&*entry);
  }
  parallel_for_uneven(unknown.size(), [&](size_t i) {
    unknown[i]->second = std::make_shared<MeshReach>(*unknown[i]->first);
  });
}

Bounds3d BoundsCache::of(const Node& node) {
  if (node.children.empty()) return of(node.shape, node.transform);
  if (const auto entry = known_.find(&node); entry != known_.end()) return entry->second;
  Bounds3d box = of(node.shape);
  for (const NodePtr& child : node.children) box.extend(of(*child));
  return known_[&node] = node.transform.bounds(box);
}

Outline::Outline(NodePtr root, SurfacePoints surface_points)
    : root_(std::move(root)), surface_points_(std::move(surface_points)) {}

double Outline::reach(Vec3d direction) {
  return reach(*root_, direction);
}

Bounds3d Outline::bounds_of(const Node& node) {
  return bounds_by([&](Vec3d axis) { return reach(node, axis); });
}

double Outline::reach(const Node& node, Vec3d direction) {
  constexpr double kNegligibleShare = 0.01;
  negligible_ = kNegligibleShare * dot(boxes_.of(*root_).size(), abs(direction));
  return reach(node, direction, kNoReach);
}

double Outline::reach(const Node& node, Vec3d direction, double floor) {
  if (!node.children.empty() && reach_of(boxes_.of(node), direction) <= floor) return floor;
  const double offset = dot(node.transform.origin, direction);
  const Vec3d own = node.transform.transposed(direction);
  double farthest = reach(node.shape, own, floor - offset);
  // Children often lie in rows. Striding through them finds a far one early, whose reach rules out most
  // others.
  constexpr size_t kStride = 61;
  for (size_t first = 0; first < std::min(kStride, node.children.size()); ++first) {
    for (size_t i = first; i < node.children.size(); i += kStride)
      farthest = reach(*node.children[i], own, farthest);
  }
  return std::max(floor, farthest + offset);
}

double Outline::reach(const Shape& shape, Vec3d direction, double floor) {
  if (const std::optional<double> exact = simple_reach(shape, direction)) return std::max(floor, *exact);
  const Bounds3d box = boxes_.of(shape);
  const double at_most = reach_of(box, direction);
  if (at_most <= floor) return floor;
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) return boxes_.reach_of(**mesh).along(direction, floor);
  if (const auto* cloud = std::get_if<Shared<PointCloud>>(&shape)) return (*cloud)->reach(direction, floor);
  if (const auto* curve = std::get_if<Shared<Curve>>(&shape))
    return std::max(floor, reach_of(sweeps_of(**curve), direction));
  if (sampled_identity(shape) == nullptr) {
    for (const NodePtr& operand : united_in(shape)) floor = reach(*operand, direction, floor);
    return floor;
  }
  // Samples fall a little short, so among like shapes in a row, each box would beat the floor by that much.
  constexpr double kShortfall = 1e-3;
  const double width = dot(box.size(), abs(direction));
  if (!surface_points_ || width < negligible_) return at_most;
  if (at_most - floor < kShortfall * width) return floor;
  for (const Vec3d point : points_of(shape)) floor = std::max(floor, dot(point, direction));
  return floor;
}

void Outline::list_sampled(const Node& node, const Transform& parent, std::unordered_set<const Node*>& met) {
  const std::span<const NodePtr> operands = united_in(node.shape);
  if ((!node.children.empty() || !operands.empty()) && !met.insert(&node).second) return;
  const Transform to_world = parent * node.transform;
  if (const void* identity = sampled_identity(node.shape);
      identity != nullptr && !sampled_.contains(identity)) {
    const Bounds3d box = boxes_.of(node.shape, to_world);
    const double area = box.empty() ? 0 : dot(box.size(), box.size());
    sampled_.emplace(identity, Sampled{area, static_cast<uint32_t>(sampled_.size())});
    sampled_area_ += area;
  }
  for (const NodePtr& child : node.children) list_sampled(*child, to_world, met);
  for (const NodePtr& operand : operands) list_sampled(*operand, to_world, met);
}

/// However many shapes there are, they share the effort that a few would get, by their sizes.
const std::vector<Vec3d>& Outline::points_of(const Shape& shape) {
  constexpr double kFewShapes = 4;
  if (sampled_.empty()) {
    std::unordered_set<const Node*> met;
    list_sampled(*root_, {}, met);
  }
  Sampled& own = sampled_.at(sampled_identity(shape));
  if (!own.points) {
    const bool is_few = static_cast<double>(sampled_.size()) <= kFewShapes;
    const double share = is_few ? 1 : std::min(1.0, kFewShapes * own.area / sampled_area_);
    own.points = surface_points_(shape, {share, own.number});
  }
  return *own.points;
}

}  // namespace raywright
