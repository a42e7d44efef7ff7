// The stages that take paths a step further. The steps are those of kernel/integrator/, which the CPU takes
// too.
#pragma once

#include "device/queue.h"
#include "kernel/integrator/path.h"
#include "kernel/integrator/whitted.h"
#include "kernel/shapes/hit_surface.h"

namespace raywright {

/// What one step has done to a sample. Several branches of one may be stepping at once.
struct StepResult {
  /// With only the light that the step added.
  Sample sample;
  uint32_t slot;
  uint32_t shadows = 0;
};

/// One thread's places in the queues. Shadow rays lie `stride` apart, so that those to one light are
/// neighbours.
template <typename Path>
struct ThreadOutput {
  StepResult result;
  const Queue<Path>& next;
  const Queue<ShadowLight>& shadows;
  uint32_t next_place, first_shadow, stride;

  RW_KERNEL Sample& sample_at(uint32_t /*slot*/) { return result.sample; }
  RW_KERNEL void add(const Path& path, const Ray& ray) { next.put(next_place++, path, ray); }
  RW_KERNEL void cast_shadow(const Ray& ray, const ShadowLight& light, size_t /*bundle*/ = 0) {
    shadows.put(first_shadow + stride * result.shadows++, light, ray);
  }
};

class PathThread : public ThreadOutput<CameraPathState>, public PathHooks<float> {
 public:
  using Path = CameraPathState;
  using Rules = PathRules;
  /// How many paths one step can leave.
  static constexpr uint32_t kForks = 1;

  RW_KERNEL PathThread(const ThreadOutput& output, const World& world, const Rules& rules,
                       float roulette_threshold)
      : ThreadOutput(output), integrator_(world, rules, *this) {
    integrator_.set_roulette_threshold(roulette_threshold);
  }

  RW_KERNEL void arrive(Path& path, const Ray& ray, SurfacePoint surface, float distance) {
    if (surface.material->is(MaterialTrait::kBlend)) integrator_.choose_material(path, ray, surface);
    integrator_.arrive(path, ray, surface, distance);
  }
  RW_KERNEL void escaped(Path& path, const Ray& ray) { integrator_.escape(path, ray); }

  // For the integrator, which calls these only for a lane that is in use.
  RW_KERNEL void add(const Path& path, const Ray& ray, bool /*lanes*/) { ThreadOutput::add(path, ray); }
  RW_KERNEL void cast_shadow(const Ray& ray, const ShadowLight& light, bool /*lanes*/) {
    ThreadOutput::cast_shadow(ray, light);
  }

 private:
  PathIntegrator<float, PathThread> integrator_;
};

class ClassicThread : public ThreadOutput<Branch>, public ClassicSteps<ClassicThread> {
 public:
  using Path = Branch;
  using Rules = ClassicRules;
  static constexpr uint32_t kForks = 2;

  RW_KERNEL ClassicThread(const ThreadOutput& output, const World& world, const Rules& rules,
                          float /*roulette_threshold*/)
      : ThreadOutput(output), ClassicSteps(world, rules) {}
};

/// For a run of the listed paths.
template <typename Thread>
struct ShadeStage {
  using Path = typename Thread::Path;

  World world;
  typename Thread::Rules rules;
  float roulette_threshold;
  Queue<Path> paths, next;
  const Hit* hits;
  const Sample* samples;
  uint32_t first, count;
  Queue<ShadowLight> shadows;
  uint32_t shadows_each;
  StepResult* results;

  RW_KERNEL void operator()(uint32_t i) const {
    const uint32_t listed = first + i;
    Path path = paths.items[paths.numbers[listed]];
    const Ray ray = paths.rays[paths.numbers[listed]];
    const Hit hit = hits[listed];
    Thread thread({{samples[path.slot], path.slot}, next, shadows, listed * Thread::kForks, i, count}, world,
                  rules, roulette_threshold);
    thread.result.sample.light = {};
    if (hit.found()) {
      thread.arrive(path, ray, surface_at(world, ray, hit), hit.t);
    } else {
      thread.escaped(path, ray);
    }
    results[i] = thread.result;
    for (uint32_t unused = thread.next_place; unused < (listed + 1) * Thread::kForks; ++unused)
      next.flags[unused] = 0;
    for (uint32_t unused = thread.result.shadows; unused < shadows_each; ++unused)
      shadows.flags[i + count * unused] = 0;
  }
};

/// Adds those results, and the lights that arrived, to the samples. The branches of one sample are
/// neighbours, and the first adds them all.
struct GatherStage {
  const StepResult* results;
  const ShadowLight* lights;
  uint32_t count;
  Sample* samples;

  RW_KERNEL void operator()(uint32_t i) const {
    const uint32_t slot = results[i].slot;
    if (i > 0 && results[i - 1].slot == slot) return;
    Sample sample = results[i].sample;
    sample.light = samples[slot].light;
    for (; i < count && results[i].slot == slot; ++i) {
      sample.light += results[i].sample.light;
      for (uint32_t k = 0; k < results[i].shadows; ++k) sample.light += lights[i + count * k].color;
    }
    samples[slot] = sample;
  }
};

}  // namespace raywright
