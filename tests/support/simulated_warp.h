// A warp whose lanes all run in one thread, and which counts how many take each step.
#pragma once

#include <numeric>

#include "device/trace_stage.h"

namespace raywright {

struct LaneUse {
  /// For each WarpStep: how often a warp took it, and how many lanes did in all.
  std::array<uint64_t, static_cast<size_t>(WarpStep::kCount)> steps{}, lanes{};

  double mean_lanes(WarpStep step) const {
    return static_cast<double>(lanes[static_cast<size_t>(step)]) /
           static_cast<double>(steps[static_cast<size_t>(step)]);
  }
  double mean_lanes() const {
    return std::reduce(lanes.begin(), lanes.end(), 0.0) / std::reduce(steps.begin(), steps.end(), 0.0);
  }

  LaneUse& operator+=(const LaneUse& other) {
    for (size_t i = 0; i < steps.size(); ++i) {
      steps[i] += other.steps[i];
      lanes[i] += other.lanes[i];
    }
    return *this;
  }
};

struct SimulatedWarp {
  static constexpr size_t kLanesHere = kWarpLanes;

  LaneUse use;

  template <typename Holds>
  static int count(const Holds& holds) {
    int sum = 0;
    for (int lane = 0; lane < kWarpLanes; ++lane) sum += holds(lane) ? 1 : 0;
    return sum;
  }

  template <typename Holds, typename Work>
  void take(WarpStep step, const Holds& holds, const Work& work) {
    ++use.steps[static_cast<size_t>(step)];
    for (int lane = 0; lane < kWarpLanes; ++lane) {
      if (!holds(lane)) continue;
      ++use.lanes[static_cast<size_t>(step)];
      work(lane);
    }
  }
};

}  // namespace raywright
