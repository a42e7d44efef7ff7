#include "scene/brep/refiner.h"

#include "base/parallel.h"
#include "math/stretch.h"
#include "scene/brep/body_mesh.h"
#include "scene/extent.h"
#include "scene/rewriting.h"
#include "scene/shatter/section.h"

namespace raywright::brep {
namespace {

constexpr double kErrorInPixels = 0.25;
/// Good for 4,096 pixels. Past that, only what is in the picture is made finer.
constexpr int kFinestEvenLevel = 14;

/// Finds the meshes of B-reps, in the operands of CSG too.
class BodyFinder {
 public:
  bool holds_any(const NodePtr& node) {
    if (body_in(*node)) return true;
    if (node->children.empty() && operands_of(*node).empty()) return false;
    if (const auto known = holds_.find(node.get()); known != holds_.end()) return known->second;
    const auto holds = [&](const NodePtr& inner) { return holds_any(inner); };
    return holds_[node.get()] =
               std::ranges::any_of(node->children, holds) || std::ranges::any_of(operands_of(*node), holds);
  }

  /// Once for each path to it.
  void visit(const NodePtr& node, const Transform& parent,
             const std::function<void(const MeshPtr&, const Transform&)>& found) {
    if (!holds_any(node)) return;
    const Transform to_world = parent * node->transform;
    if (const MeshPtr mesh = body_in(*node)) found(mesh, to_world);
    for (const std::span<const NodePtr> inner : {std::span(node->children), operands_of(*node)}) {
      for (const NodePtr& child : inner) visit(child, to_world, found);
    }
  }

 private:
  static MeshPtr body_in(const Node& node) {
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    return mesh != nullptr && (*mesh)->exact ? *mesh : nullptr;
  }
  static std::span<const NodePtr> operands_of(const Node& node) {
    const auto* csg = std::get_if<Shared<Csg>>(&node.shape);
    return csg != nullptr ? (*csg)->operands : std::span<const NodePtr>();
  }

  std::unordered_map<const Node*, bool> holds_;
};

MeshPtr refined(const MeshPtr& source, const Fineness& fineness) {
  if (fineness == Fineness{} || source->exact->is_flat) return source;
  Mesh mesh = mesh_of(source->exact->body, fineness);
  if (mesh.exact->faces_left_out > source->exact->faces_left_out) return source;
  mesh.materials = source->materials;
  const auto whole = std::make_shared<const Mesh>(std::move(mesh));
  return source->exact->section ? cut_mesh(whole, *source->exact->section) : whole;
}

/// What the camera sees, in the scene's units.
Sight sight_of(const Camera& camera, Vec2d picture) {
  const Frame<double> axes = camera_axes(camera);
  const double height = view_height(camera);
  const double reach = height * std::hypot(picture.x / picture.y / 2 + std::abs(camera.shift.x),
                                           0.5 + std::abs(camera.shift.y));
  const Vec2d growth = camera.height ? Vec2d{1, 0} : Vec2d{0, 1};
  return {Transform{axes.x, axes.y, -axes.z, camera.from}.inverse(), growth * reach,
          growth * (kErrorInPixels * height / picture.y)};
}

/// For one placement, unless that is out of sight or small.
void add_sight(const Sight& whole, const Transform& to_world, const Bounds3d& box, Fineness& fineness) {
  constexpr size_t kMostSights = 8;
  const double shrink = 1 / greatest_stretch(to_world), size = length(box.size());
  const Sight own{Transform::scaling(Vec3d::all(shrink)) * whole.to_camera * to_world,
                  {whole.reach.x * shrink, whole.reach.y},
                  {whole.error.x * shrink, whole.error.y}};
  const auto least_error = [&](const Sight& sight) { return sight.error_within(box.center(), size / 2); };
  if (least_error(own) >= std::ldexp(size, -Fineness::kModelLevel)) return;
  fineness.sights.push_back(own);
  if (fineness.sights.size() > kMostSights)
    fineness.sights.erase(std::ranges::max_element(fineness.sights, {}, least_error));
}

}  // namespace

NodePtr Refiner::operator()(const NodePtr& root, const Transform& pose, const Camera& camera, Vec2d picture) {
  BodyFinder finder;
  if (!finder.holds_any(root)) return nullptr;
  BoundsCache boxes;
  Bounds3d all;
  finder.visit(root, pose,
               [&](const MeshPtr& mesh, const Transform& to_world) { all.extend(boxes.of(mesh, to_world)); });
  const auto distance_to = [&](const Bounds3d& box) {
    return std::max(length(box.center() - camera.from) - length(box.size()) / 2, 0.0);
  };
  const Sight sight = sight_of(camera, picture);
  std::unordered_map<const Mesh*, Refined> wanted;
  finder.visit(root, pose, [&](const MeshPtr& mesh, const Transform& to_world) {
    Fineness& fineness = wanted.try_emplace(mesh.get(), Refined{mesh, {}}).first->second.fineness;
    if (mesh->exact->is_flat || !(std::abs(to_world.determinant()) > 0)) return;
    // While a camera circles them all, this stays the same, and so do the meshes.
    const double distance = std::max(distance_to(all), distance_to(boxes.of(mesh, to_world)) / 2);
    const double level = std::ceil(std::log2(mesh->exact->size * greatest_stretch(to_world) /
                                             (sight.error.x + sight.error.y * distance)));
    if (level > kFinestEvenLevel) {
      add_sight(sight, to_world, boxes.of(mesh), fineness);
    } else if (level > fineness.level) {
      fineness.level = static_cast<int>(level);
    }
  });

  std::vector<Refined*> changed;
  for (auto& [source, own] : wanted) {
    const auto last = last_.find(source);
    if (last != last_.end() && last->second.fineness == own.fineness) own.mesh = last->second.mesh;
    if (!own.mesh) changed.push_back(&own);
  }
  if (changed.empty() && root == last_root_) return last_result_;
  parallel_for(changed.size(), 1,
               [&](size_t i) { changed[i]->mesh = refined(changed[i]->source, changed[i]->fineness); });
  last_ = std::move(wanted);
  last_root_ = root;
  return last_result_ = with_meshes_replaced(root, Operands::kChange, [&](const MeshPtr& mesh) {
           return mesh->exact ? last_.at(mesh.get()).mesh : mesh;
         });
}

Scene refined_for_measuring(Scene scene) {
  if (!BodyFinder().holds_any(scene.root)) return scene;
  scene.root = with_meshes_replaced(scene.root, Operands::kChange, [&](const MeshPtr& mesh) {
    return mesh->exact ? refined(mesh, {.level = kFinestEvenLevel, .is_precise = true}) : mesh;
  });
  return scene;
}

}  // namespace raywright::brep
