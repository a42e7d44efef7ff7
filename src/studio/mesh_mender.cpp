#include "studio/mesh_mender.h"

#include <algorithm>
#include <unordered_set>

#include "scene/coincidence.h"
#include "scene/extent.h"
#include "scene/hulls.h"
#include "scene/rewriting.h"

namespace raywright {
namespace {

/// Each mesh where it first appears, without unfolding what is shared.
void list_meshes(const Node& node, const Placement& parent, std::unordered_set<const void*>& seen,
                 std::vector<Placement>& meshes) {
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  if (mesh != nullptr && !(*mesh)->corners.empty() && !(*mesh)->is_verbatim &&
      seen.insert(mesh->get()).second)
    meshes.push_back(parent.of(node));
  if (node.children.empty() || !seen.insert(&node).second) return;
  const Placement placement = parent.of(node);
  for (const NodePtr& child : node.children) list_meshes(*child, placement, seen, meshes);
}

bool has_glowing_faces(const Placement& mesh) {
  return std::ranges::any_of(std::get<MeshPtr>(*mesh.shape)->materials,
                             [](const MaterialPtr& own) { return own && own->emits(); });
}

}  // namespace

NodePtr MeshMender::operator()(const Scene& scene, const Transform& pose, Vec3d eye,
                               const std::optional<Focus>& focus) {
  const NodePtr& root = scene.root;
  if (root == last_root_) return last_result_;
  std::unordered_set<const void*> seen;
  std::vector<Placement> meshes;
  list_meshes(*root, {.to_world = pose}, seen, meshes);
  // A room that the camera is in stays closed, unless that would leave it with no light.
  const bool has_light =
      !scene.wants_studio || !scene.lights.empty() || std::ranges::any_of(meshes, has_glowing_faces);
  if (!last_root_) mend(meshes, has_light ? std::optional(eye) : std::nullopt, focus);
  std::erase_if(known_, [](const auto& entry) { return entry.second.source.expired(); });
  for (const Placement& placement : meshes) {
    if (!known_.contains(std::get<MeshPtr>(*placement.shape).get()))
      mend(std::array{Placement{placement.shape}}, {}, {});
  }

  const bool changes =
      std::ranges::any_of(known_, [](const auto& entry) { return entry.second.mesh != nullptr; });
  last_root_ = root;
  return last_result_ =
             !changes ? root : with_meshes_replaced(root, Operands::kLeave, [&](const MeshPtr& mesh) {
               const auto known = known_.find(mesh.get());
               return known != known_.end() && known->second.mesh ? known->second.mesh : mesh;
             });
}

void MeshMender::mend(std::span<const Placement> meshes, const std::optional<Vec3d>& eye,
                      std::optional<Focus> focus) {
  BoundsCache boxes;
  if (!focus) {
    Bounds3d all;
    for (const Placement& placement : meshes) all.extend(boxes.of(*placement.shape, placement.to_world));
    focus = all.empty() ? Focus{} : Focus{all.center(), length(all.size()) / 2};
  }
  std::vector<MeshPtr> mended = lift_coincident_faces(meshes, *focus);
  for (size_t i = 0; i < meshes.size(); ++i) {
    const MeshPtr& source = std::get<MeshPtr>(*meshes[i].shape);
    MeshPtr opened =
        with_open_hull(mended[i] ? *mended[i] : *source, normalize(meshes[i].to_world.transposed({0, 1, 0})));
    if (opened && !(eye && boxes.of(source, meshes[i].to_world).distance_to(*eye) == 0))
      mended[i] = std::move(opened);
    known_[source.get()] = {source, std::move(mended[i])};
  }
}

}  // namespace raywright
