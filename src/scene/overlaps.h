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
  /// The most that they lie apart.
  float gap;
};

/// About the least distance that rays in floats tell apart, near a point of such a model.
inline double resolution_at(Vec3d point, double radius) {
  return 0x1p-19 * (radius + max_component(abs(point)));
}

/// The pairs that share some area, but for those of one group that face the same way. A pair may be listed
/// more than once. The model is about `radius` in size, and lies around the origin.
std::vector<Overlap> find_overlaps(uint32_t count,
                                   const std::function<GroupedTriangle(uint32_t)>& triangle_at,
                                   double radius);

}  // namespace raywright
