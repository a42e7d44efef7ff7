#include "scene/placement.h"

namespace raywright {

void for_each_placement(const Node& node, const std::function<void(const Placement&)>& visit,
                        const Placement& parent) {
  const Placement placement = parent.of(node);
  if (placement.has_shape()) visit(placement);
  for (const NodePtr& child : node.children) for_each_placement(*child, visit, placement);
}

}  // namespace raywright
