#include "scene/inventory.h"

#include <unordered_set>

#include "scene/placement.h"

namespace raywright {
namespace {

/// Like for_each_placement, but with the operands of CSG in place of the CSG. `only_cuts` tells a shape that
/// is taken away or intersected with.
void for_each_operand(const Node& node, const std::function<void(const Placement&, bool only_cuts)>& visit,
                      const Placement& parent = {}, bool only_cuts = false) {
  const auto open = [&](const Placement& placement) {
    const auto* csg = std::get_if<Shared<Csg>>(placement.shape);
    if (csg == nullptr) return visit(placement, only_cuts);
    for (const NodePtr& operand : (*csg)->operands) {
      const bool cuts = (*csg)->operation != Csg::Operation::kUnion && &operand != (*csg)->operands.data();
      for_each_operand(*operand, visit, placement, only_cuts || cuts);
    }
  };
  for_each_placement(node, open, parent);
}

bool is_unlit_under(const Node& node, std::unordered_set<const Node*>& seen) {
  if (!seen.insert(&node).second) return true;
  const auto is_unlit = [](const MaterialPtr& material) { return material && material->is_unlit; };
  return !(node.material && node.replaces_materials) &&
         std::visit(Overloaded{[](std::monostate) { return true; },
                               [&](const MeshPtr& mesh) {
                                 return !mesh->materials.empty() &&
                                        std::ranges::all_of(mesh->materials, is_unlit);
                               },
                               [&](const Shared<PointCloud>& cloud) { return is_unlit(cloud->material); },
                               [](const auto&) { return false; }},
                    node.shape) &&
         std::ranges::all_of(node.children,
                             [&](const NodePtr& child) { return is_unlit_under(*child, seen); });
}

bool has_motion_under(const Node& node, std::unordered_set<const Node*>& seen) {
  return node.trajectory || (!node.children.empty() && seen.insert(&node).second &&
                             std::ranges::any_of(node.children, [&](const NodePtr& child) {
                               return has_motion_under(*child, seen);
                             }));
}

}  // namespace

bool has_motion(const Node& root) {
  std::unordered_set<const Node*> seen;
  return has_motion_under(root, seen);
}

bool is_wholly_unlit(const Node& root) {
  std::unordered_set<const Node*> seen;
  return (!root.children.empty() || !std::holds_alternative<std::monostate>(root.shape)) &&
         is_unlit_under(root, seen);
}

std::vector<const Material*> materials_in_use(const Scene& scene) {
  std::vector<const Material*> materials;
  std::unordered_set<const Material*> seen{nullptr};
  const auto add = [&](const Material* material) {
    if (seen.insert(material).second) materials.push_back(material);
  };
  // Whether any of its faces inherit their material.
  std::unordered_map<const Mesh*, bool> inherits;
  for_each_operand(*scene.root, [&](const Placement& placement, bool only_cuts) {
    if (only_cuts) return;
    if (const auto* cloud = std::get_if<Shared<PointCloud>>(placement.shape);
        cloud != nullptr && (*cloud)->material && !placement.replaces_materials)
      return add((*cloud)->material.get());
    const auto* shape = std::get_if<MeshPtr>(placement.shape);
    if (shape == nullptr || (*shape)->materials.empty() || placement.replaces_materials)
      return add(placement.material);
    const Mesh& mesh = **shape;
    const auto [entry, is_new] = inherits.try_emplace(&mesh, false);
    std::vector<bool> used(is_new ? mesh.materials.size() : 0);
    for (size_t face = 0; is_new && face < mesh.face_count(); ++face)
      used[mesh.face_materials.empty() ? 0 : mesh.face_materials[face]] = true;
    for (size_t i = 0; i < used.size(); ++i) {
      if (used[i]) add(mesh.materials[i].get());
      entry->second |= used[i] && !mesh.materials[i];
    }
    if (entry->second) add(placement.material);
  });
  return materials;
}

size_t triangles_in_file(const Scene& scene) {
  size_t total = 0;
  for_each_operand(*scene.root, [&](const Placement& placement, bool /*only_cuts*/) {
    const auto* mesh = std::get_if<MeshPtr>(placement.shape);
    if (mesh == nullptr) return;
    total += (*mesh)->triangle_count();
    if (scene.contents && scene.contents->added_triangles.contains(mesh->get()))
      total -= scene.contents->added_triangles.at(mesh->get());
  });
  return total;
}

}  // namespace raywright
