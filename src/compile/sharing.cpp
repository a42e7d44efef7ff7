#include "compile/sharing.h"

namespace raywright {
namespace {

/// Which mesh a shape becomes, null if none, and about how many primitives it is.
struct MeshSource {
  const void* identity = nullptr;
  const Mesh* faces = nullptr;
  double primitives = 1;
};

MeshSource mesh_source(const Shape& shape) {
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) {
    return {mesh->get(), mesh->get(), static_cast<double>((*mesh)->triangle_count())};
  }
  const auto* surface = std::get_if<Shared<Subdivision>>(&shape);
  if (surface == nullptr) return {};
  constexpr int kUsualLevels = 4;
  const Mesh& cage = *(*surface)->cage;
  return {
      surface->get(), &cage,
      static_cast<double>(cage.triangle_count()) * std::pow(4.0, (*surface)->levels.value_or(kUsualLevels))};
}

}  // namespace

bool emits(const Shape& shape) {
  const Mesh* mesh = mesh_source(shape).faces;
  return mesh != nullptr &&
         std::ranges::any_of(mesh->materials, [](const MaterialPtr& own) { return emits(own.get()); });
}

Sharing::Sharing(const Node& root, Policy policy) : policy_(policy) {
  std::vector<const Node*> order;
  list_groups(root, order);
  groups_[&root].uses = 1;
  for (size_t i = order.size(); i-- > 0;) {
    const Node* group = order[i];
    const double uses = groups_[group].uses;
    const auto use_shape = [&](const Node& node) {
      if (const void* mesh = mesh_source(node.shape).identity) mesh_uses_[mesh] += uses;
    };
    use_shape(*group);
    for (const NodePtr& child : group->children) {
      if (child->children.empty()) {
        use_shape(*child);
      } else {
        groups_[child.get()].uses += uses;
      }
    }
  }
  for (const Node* node : order) {
    Group& group = groups_[node];
    count(*node, group);
    for (const NodePtr& child : node->children) {
      group.needs_own_place = group.needs_own_place || moves(*child);
      if (child->children.empty()) {
        count(*child, group);
        continue;
      }
      const Group& inner = groups_[child.get()];
      group.shapes += inner.shapes;
      group.primitives += inner.primitives;
      group.inner_uses =
          std::max({group.inner_uses, inner.inner_uses, inner.shapes > kFewShapes ? inner.uses : 0});
      group.needs_own_place = group.needs_own_place || inner.needs_own_place;
    }
  }
}

void Sharing::list_groups(const Node& group, std::vector<const Node*>& children_first) {
  if (!groups_.try_emplace(&group).second) return;
  for (const NodePtr& child : group.children) {
    if (!child->children.empty()) list_groups(*child, children_first);
  }
  children_first.push_back(&group);
}

void Sharing::count(const Node& node, Group& total) const {
  total.needs_own_place = total.needs_own_place || is_diced(node.shape);
  if (std::holds_alternative<std::monostate>(node.shape)) return;
  const MeshSource mesh = mesh_source(node.shape);
  total.shapes += 1;
  total.primitives += mesh.primitives;
  if (is_instanced(node.shape)) total.inner_uses = std::max(total.inner_uses, mesh_uses_.at(mesh.identity));
}

bool Sharing::is_diced(const Shape& shape) const {
  const auto* surface = std::get_if<Shared<Subdivision>>(&shape);
  return policy_.dicing && surface != nullptr && !(*surface)->levels && !emits(shape);
}

bool Sharing::is_instanced(const Shape& shape) const {
  const MeshSource mesh = mesh_source(shape);
  if (!policy_.instancing || mesh.primitives <= kFewTriangles) return false;
  return mesh_uses_.at(mesh.identity) > 1 || (policy_.moving && mesh.primitives > kFewMovingTriangles);
}

bool Sharing::is_instanced(const Node& group) const {
  if (!policy_.instancing || group.children.empty()) return false;
  const Group& facts = groups_.at(&group);
  if (facts.uses < 2 || facts.shapes <= kFewShapes || facts.needs_own_place) return false;
  // A group's BVH would be built anew for each frame, and those of its meshes are not.
  if (policy_.moving && facts.uses * facts.shapes < facts.primitives) return false;
  // If something inside is shared more widely, one copy of all this must not outweigh the instances of it.
  return facts.inner_uses <= facts.uses || facts.primitives <= facts.uses;
}

bool Sharing::moves_whole(const Node& group) const {
  if (group.children.empty()) return false;
  const Group& facts = groups_.at(&group);
  return !facts.needs_own_place && facts.inner_uses <= (policy_.moving ? 0 : facts.uses);
}

}  // namespace raywright
