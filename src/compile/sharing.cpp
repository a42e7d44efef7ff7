#include "compile/sharing.h"

namespace raywright {

bool glows(const Shape& shape) {
  const auto* mesh = std::get_if<MeshPtr>(&shape);
  return mesh != nullptr &&
         std::ranges::any_of((*mesh)->materials, [](const MaterialPtr& own) { return glows(own.get()); });
}

Sharing::Sharing(const Node& root) {
  std::vector<const Node*> order;
  list_groups(root, order);
  groups_[&root].uses = 1;
  for (auto group = order.rbegin(); group != order.rend(); ++group) {
    const double uses = groups_[*group].uses;
    const auto use_shape = [&](const Node& node) {
      if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) mesh_uses_[mesh->get()] += uses;
    };
    use_shape(**group);
    for (const NodePtr& child : (*group)->children) {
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
      if (child->children.empty()) {
        count(*child, group);
        continue;
      }
      const Group& inner = groups_[child.get()];
      group.shapes += inner.shapes;
      group.primitives += inner.primitives;
      group.inner_uses =
          std::max({group.inner_uses, inner.inner_uses, inner.shapes > kFewShapes ? inner.uses : 0});
      group.glows = group.glows || inner.glows;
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
  total.glows = total.glows || glows(node.material.get()) || glows(node.shape);
  if (std::holds_alternative<std::monostate>(node.shape)) return;
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  total.shapes += 1;
  total.primitives += mesh != nullptr ? static_cast<double>((*mesh)->triangle_count()) : 1;
  if (mesh != nullptr && is_instanced(**mesh))
    total.inner_uses = std::max(total.inner_uses, mesh_uses_.at(mesh->get()));
}

bool Sharing::is_instanced(const Node& group) const {
  if (group.children.empty()) return false;
  const Group& facts = groups_.at(&group);
  if (facts.uses < 2 || facts.shapes <= kFewShapes || facts.glows) return false;
  // If something inside is shared more widely, one copy of all this must not outweigh the instances of it.
  return facts.inner_uses <= facts.uses || facts.primitives <= facts.uses;
}

}  // namespace raywright
