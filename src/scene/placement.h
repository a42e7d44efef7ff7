// A scene's hierarchy, unfolded.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace raywright {

/// One appearance of a node, with all that it inherits.
struct Placement {
  const Shape* shape = nullptr;
  Transform to_world{};
  /// Its own or the inherited one; null if there is neither.
  const Material* material = nullptr;
  /// Whether `material` also replaces a mesh's own.
  bool replaces_materials = false;
  /// Whether it leaves that place while the shutter is open.
  bool moves = false;
  /// As in a Node.
  uint32_t precedence = 0, part_id = 0;

  /// The placement of a child of the node that this one stands for.
  Placement of(const Node& child) const {
    // Emitters stay emitters, or the scene would go dark; and fog stays fog.
    const bool own = child.material && (!replaces_materials || child.precedence > precedence ||
                                        child.material->emits() || child.material->is_boundary());
    return {&child.shape,
            to_world * child.transform,
            own ? child.material.get() : material,
            own ? child.replaces_materials : replaces_materials,
            moves || child.trajectory,
            own ? child.precedence : precedence,
            child.part_id != 0 ? child.part_id : part_id};
  }

  bool has_shape() const { return !std::holds_alternative<std::monostate>(*shape); }
};

/// Visits every shape under `node`, once for each path to it, in order. The operands of CSG are not visited.
void for_each_placement(const Node& node, const std::function<void(const Placement&)>& visit,
                        const Placement& parent = {});

}  // namespace raywright
