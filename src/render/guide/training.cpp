#include "render/guide/training.h"

#include "base/parallel.h"
#include "render/guide/gain.h"
#include "render/integrators/path.h"
#include "render/view_probe.h"

namespace raywright {
namespace {

/// Traces those batches of paths, with the guide as it is.
void trace_batches(const RenderContext& context, const RenderSettings& settings, const LearntGuide& guide,
                   size_t first, std::span<std::vector<GuideLink>> batches,
                   std::span<std::vector<PathYield>> yields) {
  constexpr int kMostBounces = 5;
  constexpr size_t kBatchesPerTask = 8;
  const View& view = context.view;
  parallel_chunks(batches.size(), kBatchesPerTask, [&](size_t begin, size_t end) {
    PathLog log(guide.grid);
    PathOptions options = PathOptions::of(settings);
    options.bounces = std::min(options.bounces, kMostBounces);
    options.guide = guide.view();
    options.log = &log;
    // Dim paths have as much to teach as bright ones.
    options.fixed_roulette_threshold = 1e-3F;
    const std::unique_ptr<IntegratorState> tracer = make_path_state(context.tracing, options);
    std::vector<Ray> rays(kBatchRays);
    std::vector<Sampler> samplers(kBatchRays);
    std::vector<Sample> unused(kBatchRays);
    for (size_t batch = begin; batch < end; ++batch) {
      for (uint32_t i = 0; i < kBatchRays; ++i) {
        samplers[i] = {kNone, static_cast<uint32_t>(first + batch) * kBatchRays + i, settings.seed};
        const Vec2f u = samplers[i].pair(kPixelDimension);
        rays[i] =
            view.ray({u.x * static_cast<float>(view.size.width), u.y * static_cast<float>(view.size.height)});
      }
      tracer->shade({rays, samplers}, unused);
      yields[batch] = yields_of(log);
      batches[batch] = links_of(log, guide.emitter_clusters);
    }
  });
}

size_t affordable_batches(const RenderSettings& settings) {
  constexpr double kMostPaths = 1 << 19, kSamplesPerPath = 32;
  // A render by the clock does not know its samples.
  constexpr double kPathsPerSecond = 40'000;
  // Adaptive sampling takes few of the samples that it may.
  const double samples = settings.noise_target > 0 ? settings.samples / 4.0 : settings.samples;
  const double paths =
      std::min({static_cast<double>(settings.size.area()) * samples / kSamplesPerPath,
                settings.seconds ? *settings.seconds * kPathsPerSecond : kMostPaths, kMostPaths});
  return static_cast<size_t>(paths) / kBatchRays;
}

}  // namespace

LearntGuide learn_guide(const RenderContext& context, const RenderSettings& settings) {
  constexpr size_t kFewestBatches = 16;
  std::vector<std::vector<GuideLink>> batches(affordable_batches(settings));
  if (batches.size() < kFewestBatches || settings.bounces == 0) return {};
  const float radius = probe_view(context).seen.radius;
  if (!(radius > 0)) return {};
  // More paths can fill more cells.
  constexpr float kRootOfPathsPerCell = 96;
  LearntGuide guide{
      {std::sqrt(static_cast<float>(batches.size() * kBatchRays)) / (kRootOfPathsPerCell * radius)}};
  cluster_emitters(context.tracing.world.emitters, guide);

  // A guided sample takes about this much longer.
  constexpr double kCost = 1.25;
  // Each stage is as long as all before it. The last tells whether directions pay.
  std::vector<std::vector<PathYield>> yields;
  size_t done = 0;
  for (const size_t end : {batches.size() / 4, batches.size() / 2, batches.size()}) {
    // What is learnt of the emitters must come from the light BVH's own chances.
    guide.clusters = {};
    yields.assign(end - done, {});
    trace_batches(context, settings, guide, done, std::span(batches).subspan(done, end - done), yields);
    // With no emitters to choose among, directions are all that there is to gain. Half way, most of that
    // shows.
    if (done > 0 && context.tracing.world.emitters.emitters.empty() &&
        !(gain_of_directions(yields) > std::sqrt(kCost)))
      return {};
    fill_guide(std::span(batches).first(end), guide);
    done = end;
  }
  if (!(gain_of_directions(yields) > kCost)) guide.directions = {};
  return guide;
}

}  // namespace raywright
