#include "io/gltf/player.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/gltf/optics.h"
#include "scene/extent.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

/// Scaling to nothing is how animations hide things.
bool vanishes(const Transform& transform) {
  return transform.x == Vec3d{} && transform.y == Vec3d{} && transform.z == Vec3d{};
}

Shape shape_of(const MeshPtr& part) {
  return part->corners.empty() ? Shape(std::make_shared<const PointCloud>(point_cloud_of(*part))) : part;
}

NodePtr body_of(std::span<const MeshPtr> parts, std::span<const Transform> instances,
                const std::string& name) {
  if (parts.empty()) return nullptr;
  Node body;
  if (parts.size() == 1) body.shape = shape_of(parts.front());
  for (size_t i = 0; parts.size() > 1 && i < parts.size(); ++i)
    body.children.push_back(std::make_shared<Node>(Node{.shape = shape_of(parts[i])}));
  Node whole = instances.empty() ? body : Node{};
  whole.name = name;
  for (const Transform& instance : instances) {
    body.transform = instance;
    if (!vanishes(instance)) whole.children.push_back(std::make_shared<Node>(body));
  }
  return std::make_shared<Node>(std::move(whole));
}

/// Replaces `node` unless it is the same.
void update(NodePtr& node, Node fresh) {
  const auto mesh = [](const Node& holder) {
    return std::visit(
        Overloaded{[]<typename T>(const Shared<T>& shape) -> const void* { return shape.get(); },
                   [](const auto&) -> const void* { return nullptr; }},
        holder.shape);
  };
  if (!node || node->transform != fresh.transform || node->children != fresh.children ||
      mesh(*node) != mesh(fresh)) {
    node = std::make_shared<Node>(std::move(fresh));
  }
}

}  // namespace

Player::Player(Rig rig, std::shared_ptr<Asset> asset)
    : rig_(std::move(rig)),
      asset_(std::ranges::all_of(rig_.tracks, &Track::is_of_node) ? nullptr : std::move(asset)),
      to_world_(rig_.nodes.size()),
      visible_(rig_.nodes.size()),
      made_(rig_.nodes.size()) {
  pose_nodes(0);
  brightest_lights_ = lights(/*hidden_too=*/true);
}

double Player::seconds() const {
  double last = 0;
  for (const Track& track : rig_.tracks) last = std::max(last, track.times.back());
  return last;
}

Scene Player::scene_at(double seconds) {
  if (asset_) {
    const std::set<size_t> changed = asset_->play(seconds, rig_);
    std::erase_if(figures_, [&](const auto& entry) { return changed.contains(std::get<0>(entry.first)); });
  }
  return posed_at(seconds);
}

std::vector<Light> Player::lights(bool hidden_too) const {
  std::vector<Light> lights;
  for (const size_t index : rig_.order) {
    const std::optional<Light>& light = rig_.nodes[index].light;
    const Transform& to_world = to_world_[index];
    if (light && (hidden_too || visible_[index]) && to_world.y != Vec3d{} && to_world.z != Vec3d{})
      lights.push_back(transformed(*light, to_world));
  }
  return lights;
}

Scene Player::posed_at(double seconds) {
  pose_nodes(seconds);
  earlier_figures_ = std::exchange(figures_, {});
  LimitCounter vertices(kMaxVertices, "vertices in deformed meshes");
  std::for_each(rig_.order.rbegin(), rig_.order.rend(), [&](size_t index) { make_node(index, vertices); });
  earlier_figures_.clear();

  Scene scene;
  scene.lights = lights(/*hidden_too=*/false);
  Node root;
  for (const size_t index : rig_.order) {
    const RigNode& node = rig_.nodes[index];
    if (!node.parent && made_[index].node) root.children.push_back(made_[index].node);
    // Joints alone place a skinned mesh, wherever its node is.
    if (node.skin && visible_[index] && made_[index].body) root.children.push_back(made_[index].body);
  }
  const NodePtr earlier = root_;
  update(root_, std::move(root));
  if (root_ != earlier) {
    const Bounds3d bounds = BoundsCache().of(*root_);
    if (!bounds.empty() && !(is_usable(bounds.lower) && is_usable(bounds.upper)))
      throw Error(fmt::format("its nodes place a mesh beyond {}", kMaxCoordinate));
  }
  scene.root = root_;
  scene.photometric_lights = brightest_lights_;
  if (rig_.camera) {
    scene.camera = placed(rig_.camera->lens, to_world_[rig_.camera->node]);
    scene.size = rig_.camera->size;
  }
  return scene;
}

/// A track sets the whole of its property, so nothing is left of an earlier time.
void Player::pose_nodes(double seconds) {
  for (const Track& track : rig_.tracks) {
    if (track.is_of_node()) track.apply(seconds, rig_.nodes[track.owner].pose);
  }
  for (const size_t index : rig_.order) {
    const RigNode& node = rig_.nodes[index];
    visible_[index] = node.pose.visible && (!node.parent || visible_[*node.parent]);
    const Transform local = node.pose.transform();
    const Transform& to_world = to_world_[index] = node.parent ? to_world_[*node.parent] * local : local;
    if (node.shown &&
        !std::ranges::all_of(std::array{to_world.x, to_world.y, to_world.z, to_world.origin}, is_usable))
      throw Error(fmt::format("nodes[{}] is moved or scaled beyond {}", index, kMaxCoordinate));
  }
}

const Player::PosedMesh& Player::figure_of(const RigNode& node, LimitCounter& vertices) {
  const FigureKey key{*node.mesh, node.skin, node.pose.weights};
  const auto [entry, is_new] = figures_.try_emplace(key);
  PosedMesh& figure = entry->second;
  if (!is_new) return figure;

  figure.deformation.weights = node.pose.weights;
  if (node.skin) {
    for (const Joint& joint : rig_.skins[*node.skin])
      figure.deformation.joints.push_back(to_world_[joint.node] * joint.inverse_bind);
  }
  const auto earlier = earlier_figures_.find(key);
  if (earlier != earlier_figures_.end() && earlier->second.deformation == figure.deformation)
    return figure = std::move(earlier->second);
  for (const DeformableMesh& part : rig_.meshes[*node.mesh]) {
    figure.parts.push_back(deform(part, figure.deformation));
    if (figure.parts.back() != part.rest) vertices.spend(part.rest->positions.size());
  }
  return figure;
}

/// Its children must have been made.
void Player::make_node(size_t index, LimitCounter& vertices) {
  const RigNode& source = rig_.nodes[index];
  Made& made = made_[index];
  if (source.mesh) {
    const PosedMesh& figure = figure_of(source, vertices);
    if (figure.parts != made.parts)
      made.body = body_of(made.parts = figure.parts, source.instances, source.name);
  }
  Node node = made.body && !source.skin ? *made.body : Node{.name = source.name};
  node.transform = source.pose.transform();
  for (const size_t child : source.children) {
    if (made_[child].node) node.children.push_back(made_[child].node);
  }
  if (!visible_[index] || vanishes(node.transform) ||
      (node.children.empty() && std::holds_alternative<std::monostate>(node.shape))) {
    made.node = nullptr;
  } else {
    update(made.node, std::move(node));
  }
}

}  // namespace raywright::gltf
