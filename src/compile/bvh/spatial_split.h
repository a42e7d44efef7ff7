// Dividing a group by a plane, with a piece of each triangle that it cuts on both sides (Stich, Friedrich and
// Dietrich 2009, "Spatial splits in bounding volume hierarchies").
#pragma once

#include <optional>

#include "compile/bvh/bvh_input.h"
#include "compile/bvh/split.h"

namespace raywright {

/// What a subtree may spend on such splits.
struct SplitBudget {
  /// How many rays are expected to meet a box, for each unit of its half area.
  double rays_per_area = 0;
  /// How many primitives it may add.
  size_t spare = 0;
  /// Whether a split above has added some.
  bool is_settled = false;
};

using SpatialHalves = std::array<std::vector<BvhPrimitive>, 2>;

/// Nothing unless it is better than `by_area`, which is the group's own split, and repays the time that it
/// takes.
std::optional<SpatialHalves> split_in_space(const BvhInput& input, const PrimitiveGroup& group,
                                            const std::array<PrimitiveGroup, 2>& by_area, SplitBudget budget);

}  // namespace raywright
