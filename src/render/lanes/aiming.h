// Camera rays, a register at a time.
#pragma once

#include "kernel/cpu/wide.h"
#include "render/aiming.h"

namespace raywright::RW_ISA {

[[gnu::flatten]] inline void aim_in_lanes(const Aiming& aiming, std::span<Ray> rays,
                                          std::span<Sampler> samplers) {
  const auto count = static_cast<float>(aiming.round.count);
  for (size_t first = 0; first < rays.size(); first += kLanes) {
    const Wide<int> number =
        min(convert<int>(lane_numbers()) + static_cast<int>(first), static_cast<int>(rays.size()) - 1);
    const Wide<int> pixel = convert<int>((convert<float>(number) + 0.5F) / count);
    const auto [x, y] = gather_pair(reinterpret_cast<const float*>(aiming.pixels.data()), pixel);
    SamplerOf<Floats> sampler;
    const RayOf<Floats> ray =
        aiming.ray(std::bit_cast<Wide<int>>(x), std::bit_cast<Wide<int>>(y),
                   convert<uint32_t>(number - pixel * aiming.round.count + aiming.round.first), sampler);
    for (int lane = 0; lane < kLanes && first + lane < rays.size(); ++lane) {
      get_lane(ray, lane, rays[first + lane]);
      get_lane(sampler, lane, samplers[first + lane]);
    }
  }
}

}  // namespace raywright::RW_ISA
