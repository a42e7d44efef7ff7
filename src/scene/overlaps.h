// Finding the triangles that lie in one place.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "math/bounds.h"

namespace raywright {

struct GroupedTriangle {
  std::array<Vec3d, 3> points;
  /// kNone leaves it out.
  uint32_t group;
};

struct Overlap {
  uint32_t one, other;
  bool is_back_to_back;
};

/// The pairs that share some area, to within `tolerance` of their distance from the origin plus `radius`; but
/// for those of one group that face the same way. A pair may be listed more than once.
std::vector<Overlap> find_overlaps(uint32_t count,
                                   const std::function<GroupedTriangle(uint32_t)>& triangle_at,
                                   double tolerance, double radius);

}  // namespace raywright
