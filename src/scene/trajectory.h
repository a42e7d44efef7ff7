// How things move while the shutter is open, from time 0 to time 1.
#pragma once

#include <vector>

#include "math/transform.h"

namespace raywright {

/// A node's transforms at even steps of time. There are at least two.
struct Trajectory {
  std::vector<Transform> keys;

  Transform at(double time) const;

  bool operator==(const Trajectory&) const = default;
};

/// Its place, rotation and stretch each change evenly, so what turns keeps its size (Shoemake and Duff 1992,
/// "Matrix animation and polar decomposition").
Transform between(const Transform& start, const Transform& end, double share);

/// The shortest that takes one frame to another of the same hand.
struct Turn {
  Vec3d axis{0, 1, 0};
  double degrees = 0;

  static Turn from_to(const Frame<double>& start, const Frame<double>& end);

  bool operator==(const Turn&) const = default;
};

}  // namespace raywright
