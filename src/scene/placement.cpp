#include "scene/placement.h"

namespace raywright {
namespace {

void unfold(const Node& node, Placement place, std::vector<Placement>& result) {
  place.to_world = place.to_world * node.transform;
  if (node.material && !place.replaces_materials) {
    place.material = node.material.get();
    place.replaces_materials = node.replaces_materials;
  }
  place.shape = &node.shape;
  if (!std::holds_alternative<std::monostate>(node.shape)) result.push_back(place);
  for (const NodePtr& child : node.children) unfold(*child, place, result);
}

}  // namespace

std::vector<Placement> placements(const Node& root) {
  std::vector<Placement> result;
  unfold(root, {}, result);
  return result;
}

}  // namespace raywright
