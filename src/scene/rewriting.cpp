#include "scene/rewriting.h"

#include <unordered_map>

namespace raywright {
namespace {

struct Rewriter {
  Operands operands;
  const std::function<NodePtr(const NodePtr&)>& change;
  std::unordered_map<const Node*, NodePtr> done{};

  NodePtr rewrite(const NodePtr& node) {
    if (const auto known = done.find(node.get()); known != done.end()) return known->second;
    const NodePtr filled = with_insides_rewritten(node);
    return done[node.get()] = filled ? change(filled) : nullptr;
  }

  std::vector<NodePtr> rewrite(const std::vector<NodePtr>& nodes) {
    std::vector<NodePtr> kept;
    for (const NodePtr& node : nodes) {
      if (NodePtr own = rewrite(node)) kept.push_back(std::move(own));
    }
    return kept;
  }

  NodePtr with_insides_rewritten(NodePtr node) {
    if (const auto* csg = std::get_if<Shared<Csg>>(&node->shape);
        csg != nullptr && operands == Operands::kChange) {
      const Csg own{(*csg)->operation, rewrite((*csg)->operands)};
      if (own.operands != (*csg)->operands)
        node = edited(*node, [&](Node& copy) { copy.shape = std::make_shared<const Csg>(own); });
    }
    std::vector<NodePtr> children = rewrite(node->children);
    if (children == node->children) return node;
    if (children.empty() && std::holds_alternative<std::monostate>(node->shape)) return nullptr;
    return edited(*node, [&](Node& copy) { copy.children = std::move(children); });
  }
};

}  // namespace

NodePtr rewritten(const NodePtr& root, Operands operands,
                  const std::function<NodePtr(const NodePtr&)>& change) {
  const NodePtr result = Rewriter{operands, change}.rewrite(root);
  return result ? result : std::make_shared<const Node>();
}

NodePtr with_meshes_replaced(const NodePtr& root, Operands operands,
                             const std::function<MeshPtr(const MeshPtr&)>& replace) {
  std::unordered_map<MeshPtr, MeshPtr> replacements;
  return rewritten(root, operands, [&](const NodePtr& node) {
    const auto* mesh = std::get_if<MeshPtr>(&node->shape);
    if (mesh == nullptr) return node;
    MeshPtr& own = replacements[*mesh];
    if (!own) own = replace(*mesh);
    return own == *mesh ? node : edited(*node, [&](Node& copy) { copy.shape = own; });
  });
}

NodePtr edited(const Node& node, const std::function<void(Node&)>& edit) {
  auto copy = std::make_shared<Node>(node);
  edit(*copy);
  return copy;
}

}  // namespace raywright
