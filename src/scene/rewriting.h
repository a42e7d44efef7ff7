// Changed copies of a hierarchy. They share what the original shares, and with it whatever is unchanged.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace raywright {

/// Those of CSG.
enum class Operands : uint8_t { kLeave, kChange };

/// `change` sees each node once, after all that is under it has been replaced. It returns that node, or
/// another to take its place, or null to leave it out. A group that loses all its children goes too.
NodePtr rewritten(const NodePtr& root, Operands operands,
                  const std::function<NodePtr(const NodePtr&)>& change);

/// `replace` sees each mesh once.
NodePtr with_meshes_replaced(const NodePtr& root, Operands operands,
                             const std::function<MeshPtr(const MeshPtr&)>& replace);

/// A copy of the one node, with `edit` made to it.
NodePtr edited(const Node& node, const std::function<void(Node&)>& edit);

}  // namespace raywright
