// Paths that start at the lights.
#pragma once

#include <functional>

#include "base/parallel.h"
#include "render/integrators/forward/sources.h"
#include "render/walk.h"

namespace raywright {

class LightPaths {
 public:
  struct Path : PathState {
    /// What it started with.
    Color power;
    /// Until it first lands, if it comes from a point light whose falloff may not be physical.
    const PointEmitter* point;
    /// Whether it has met only delta BSDFs, and is from a light that makes caustics.
    bool caustic;

    Color flux() const { return power * throughput; }
  };

  /// Hears of each landing on a surface that has more than delta lobes, and of each scattering within a
  /// medium.
  struct Listener {
    std::function<void(const Path& path, Vec3f direction, const Vertex& vertex, const Bsdf& bsdf)> on_surface;
    std::function<void(const Path& path, Vec3f place, const Phase& phase)> on_medium;
  };

  LightPaths(TraceContext& tracing, const LightSources& sources, const RenderSettings& settings,
             Listener listener);

  /// Traces these paths of the picture's sample `sample`. Each sample has as many paths as the picture has
  /// pixels, and they share the lights' power.
  void trace(uint32_t sample, uint32_t first, uint32_t end);

  void at_surface(Path& path, const Ray& ray, const Vertex& vertex);
  void in_medium(Path& path, Vec3f place, const Phase& phase) const;
  void passing(Path& path, const Vertex& vertex) const;
  static void escaped(const Path& /*path*/, const Ray& /*ray*/) {}

 private:
  static void land(Path& path, const SurfacePoint& surface);

  const World& world_;
  const LightSources& sources_;
  const RenderSettings& settings_;
  Listener listener_;
  Walk<LightPaths, Path> walk_;
};

/// Shares a round's paths out in batches. `trace(sample, first, end)` runs in parallel and returns what a
/// batch made; `take` gets those in a fixed order, a few at a time, so that neither threads nor size matter.
template <typename Trace, typename Take>
void for_each_batch(Round round, Size size, const Trace& trace, const Take& take) {
  constexpr size_t kBatchesAtOnce = 256;
  const size_t per_sample = (size.area() + kBatchRays - 1) / kBatchRays;
  const size_t total = per_sample * round.count;
  for (size_t done = 0; done < total; done += kBatchesAtOnce) {
    std::vector<decltype(trace(0U, 0U, 0U))> made(std::min(kBatchesAtOnce, total - done));
    parallel_for(made.size(), 1, [&](size_t i) {
      const size_t first = (done + i) % per_sample * kBatchRays;
      made[i] =
          trace(static_cast<uint32_t>(round.first + (done + i) / per_sample), static_cast<uint32_t>(first),
                static_cast<uint32_t>(std::min(first + kBatchRays, size.area())));
    });
    for (const auto& batch : made) take(batch);
  }
}

}  // namespace raywright
