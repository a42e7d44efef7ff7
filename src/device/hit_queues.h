// The queues in which hits wait to be shaded.
#pragma once

#include "device/queue.h"
#include "kernel/bsdf.h"

namespace raywright {

/// A queue for each kind of BSDF on plain triangles, then for each on all else, and one for misses.
struct HitQueues {
  static constexpr uint32_t kMisses = 2 * kBsdfKinds, kCount = kMisses + 1;

  /// A blend's parts may be of any kind.
  RW_KERNEL static uint32_t number_for(const WorldMaterial& material, bool is_plain) {
    const auto kind = static_cast<uint32_t>(material.bsdf.index());
    return is_plain && !material.is(MaterialTrait::kBlend) ? kind : kBsdfKinds + kind;
  }

  /// Those that no hit can reach have no items.
  std::array<Queue<>, kCount> queues;
};

}  // namespace raywright
