// Which of a world's work the plain kernels can do; see kPlainOnly.
#pragma once

#include <bitset>

#include "device/hit_queues.h"

namespace raywright {

struct Plainness {
  bool traversal = false;
  /// Of misses, and of triangles that stand for no exact face and have no blend.
  bool shading = false;
  /// Both, of every surface.
  bool all = false;
  /// Of HitQueues, those that a ray can reach.
  std::bitset<HitQueues::kCount> used_queues{};
};

/// The world is the host's.
Plainness plainness_of(const World& world);

}  // namespace raywright
