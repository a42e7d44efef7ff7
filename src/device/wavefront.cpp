#include "device/wavefront.h"

namespace raywright {
namespace {

/// In the version that suits the geometry.
template <template <bool> typename TraceContext, typename... Arguments>
void run_tracing(Device& device, uint32_t count, const CompressedGeometry& geometry,
                 const Arguments&... arguments) {
  device.run(geometry.source.shape_count > 0 ? DeviceStage{TraceContext<true>{geometry, arguments...}}
                                             : DeviceStage{TraceContext<false>{geometry, arguments...}},
             count);
}

}  // namespace

void trace_on(Device& device, const CompressedGeometry& geometry, const Ray* rays, const uint32_t* numbers,
              uint32_t count, Hit* hits) {
  run_tracing<TraceStage>(device, count, geometry, rays, numbers, hits);
}

template <typename Thread>
Wavefront<Thread>::Wavefront(Device& device, const DeviceWorld& world, uint32_t shadow_room)
    : device_(device),
      world_(world),
      shadow_room_(shadow_room),
      paths_{DeviceQueue<Path>(device), DeviceQueue<Path>(device)},
      shadows_(device),
      onward_rays_(device),
      hits_(device),
      shadow_hits_(device),
      results_(device),
      samples_(device) {}

template <typename Thread>
const Sample* Wavefront<Thread>::run(const Wave& wave, uint32_t count, const WavePlan<Thread>& plan) {
  const World& world = world_.world();
  Sample* const samples = samples_.resize(count);
  Queue<Path> paths = paths_[0].with_room(count);
  device_.run({AimStage<Path>{world, wave, paths, samples}}, count);
  const uint32_t longest_run = std::max(shadow_room_ / std::max(plan.most_shadows, 1U), 1U);
  uint32_t going = count;
  for (int step = 0; going > 0 && step < plan.most_steps; ++step) {
    Hit* const hits = hits_.resize(going);
    trace_on(device_, step == 0 ? world_.geometry() : two_sided(), paths.rays, paths.numbers, going, hits);
    const Queue<Path> next = paths_[(step + 1) % 2].with_room(size_t{going} * Thread::kForks);
    for (uint32_t first = 0; first < going; first += longest_run) {
      const uint32_t length = std::min(longest_run, going - first);
      const Queue<ShadowLight> shadows = shadows_.with_room(size_t{length} * plan.most_shadows);
      StepResult* const results = results_.resize(length);
      device_.run({ShadeStage<Thread>{world, plan.rules, roulette_threshold(going, count), paths, next, hits,
                                      samples, first, length, shadows, plan.most_shadows, results}},
                  length);
      if (plan.most_shadows > 0) trace_shadows(shadows, length * plan.most_shadows, plan.see_through);
      device_.run({GatherStage{results, shadows.items, length, samples}}, length);
    }
    going = device_.select(next.flags, going * Thread::kForks, next.numbers);
    paths = next;
  }
  return samples;
}

template <typename Thread>
void Wavefront<Thread>::trace_shadows(const Queue<ShadowLight>& shadows, uint32_t places,
                                      const SeeThrough& see_through) {
  const auto list = [&] { return device_.select(shadows.flags, places, shadows.numbers); };
  Ray* const onward_rays = onward_rays_.resize(see_through.any() ? places : 0);
  run_tracing<ShadowStage>(device_, list(), two_sided(), see_through, shadows, onward_rays);
  for (int surfaces = 1; see_through.any() && surfaces <= SeeThrough::kMostSurfaces; ++surfaces) {
    const uint32_t doubtful = list();
    if (doubtful == 0) return;
    Hit* const hits = shadow_hits_.resize(doubtful);
    trace_on(device_, two_sided(), onward_rays, shadows.numbers, doubtful, hits);
    device_.run(
        {PassThroughStage{world_.world(), shadows, onward_rays, hits, surfaces == SeeThrough::kMostSurfaces}},
        doubtful);
  }
}

template <typename Thread>
CompressedGeometry Wavefront<Thread>::two_sided() const {
  CompressedGeometry geometry = world_.geometry();
  geometry.source.one_sided = nullptr;
  return geometry;
}

template class Wavefront<PathThread>;
template class Wavefront<ClassicThread>;

}  // namespace raywright
