#include "render/lanes/lanes.h"

namespace raywright {

#ifdef RAYWRIGHT_HAS_LANES
LaneSet avx512_lanes();
LaneSet avx2_lanes();
#endif

PlainShader::~PlainShader() = default;

std::vector<LaneSet> supported_lane_sets() {
  std::vector<LaneSet> supported;
#ifdef RAYWRIGHT_HAS_LANES
  for (const Traversal& traversal : supported_traversals()) {
    if (traversal.name == "AVX-512") supported.push_back(avx512_lanes());
    if (traversal.name == "AVX2") supported.push_back(avx2_lanes());
  }
#endif
  return supported;
}

const LaneSet* best_lane_set() {
  static const std::vector<LaneSet> kSupported = supported_lane_sets();
  return kSupported.empty() ? nullptr : &kSupported.front();
}

}  // namespace raywright
