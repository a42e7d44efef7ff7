// The kernels for one number type.
#pragma once

#include "render/simd/kernels.h"
#include "render/simd/path_tracer.h"

namespace raywright {

template <typename F>
RW_STAGE void generate_camera_rays(const CameraRayGenerator& generator, std::span<Ray> rays,
                                   std::span<Sampler> samplers) {
  using Index = Like<int, F>;
  const int count = static_cast<int>(rays.size());
  for (int first = 0; first < count; first += kLanesOf<F>) {
    const Index number = min(lane_numbers(Index()) + first, Index(count - 1));
    const Index pixel =
        convert<int>((convert<float>(number) + 0.5F) / static_cast<float>(generator.round.count));
    const Index x = gather(&generator.pixels[0].x, pixel * 2), y = gather(&generator.pixels[0].y, pixel * 2);
    SamplerOf<F> sampler;
    const RayOf<F> ray = generator.ray(
        x, y, convert<uint32_t>(number - pixel * generator.round.count + generator.round.first), sampler);
    for (int lane = 0; lane < kLanesOf<F> && first + lane < count; ++lane) {
      rays[first + lane] = lane_of(ray, lane);
      samplers[first + lane] = lane_of(sampler, lane);
    }
  }
}

template <typename F>
CpuKernels kernels_for(std::string_view name) {
  const auto make_tracer = [](TraceContext& tracing,
                              const PathOptions& options) -> std::unique_ptr<IntegratorState> {
    return std::make_unique<PathTracer<F>>(tracing, options);
  };
  return {name, make_tracer, generate_camera_rays<F>};
}

}  // namespace raywright
