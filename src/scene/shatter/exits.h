// The ways by which each part might leave an assembly, and what stands in them.
#pragma once

#include <map>

#include "scene/shatter/disassembly.h"

namespace raywright {

struct Exit {
  /// For one part.
  static constexpr size_t kMost = 8;

  Vec3d direction;
  /// Whether that is along a rod or a hole, or across a plate.
  bool is_own_axis;
  /// Other parts, each with the share of the smaller one's outline in which it blocks this.
  std::map<uint32_t, double> blockers;
};

/// Along the axes; and along its own, if that is slanted.
std::vector<std::vector<Exit>> find_exits(std::span<const Shard> parts, const LineProbeMaker& make_probe);

/// The least and the greatest dot product of the direction with its hull.
std::pair<double, double> span_along(const Shard& part, Vec3d direction);

}  // namespace raywright
