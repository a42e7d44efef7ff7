// The stages that start paths, sort their hits, and take them a step further.
#pragma once

#include "device/hit_queues.h"
#include "device/methods.h"
#include "device/traced_rays.h"
#include "device/wave.h"

namespace raywright {

/// For each place: adds the lights that arrived, and lists its next path. If it has none, that is the first
/// of a new sample (Novák, Havran and Dachsbacher 2010, "Path regeneration for interactive path tracing").
template <typename Method>
struct RenewStage {
  World world;
  Pool<Method> pool;
  Wave wave;
  uint32_t sample_count;
  uint32_t* next_sample;
  Queue<> going;

  RW_KERNEL void operator()(uint32_t i) const {
    const Place place = pool.places[i];
    if (place.paths == kNone) return;
    if constexpr (std::is_same_v<typename Method::Result, Sample>) {
      for (uint32_t k = 0; k < place.shadows; ++k) {
        const ShadowLight& light = pool.lights[i + k * pool.place_count];
        pool.results[light.slot].light += light.color;
      }
    }
    if (place.paths == 0 && !start_sample(i)) return;
    going.push(place.paths == 0 ? i | PathRays::kFromCamera : i + (place.paths - 1) * pool.place_count);
  }

  /// Returns false if none is left.
  RW_KERNEL bool start_sample(uint32_t place) const {
    typename Method::Path path;
    path.slot = take_number(*next_sample);
    if (path.slot >= sample_count) {
      pool.places[place].paths = kNone;
      return false;
    }
    const Ray ray = wave.ray(path.slot, path.sampler);
    Method::start(path, world, wave.view, ray);
    pool.paths.store(place, path);
    pool.rays[place] = ray;
    pool.results[path.slot] = {};
    return true;
  }
};

struct SortStage {
  World world;
  /// Whether plain kernels can shade its triangles.
  bool is_plain;
  Queue<> going;
  const Hit* hits;
  HitQueues sorted;

  RW_KERNEL void operator()(uint32_t i) const {
    if (i >= *going.count) return;
    const uint32_t path = PathRays::number_of(going.items[i]);
    sorted.queues[queue_for(hits[path])].push(path);
  }

  RW_KERNEL uint32_t queue_for(const Hit hit) const {
    if (!hit.found()) return HitQueues::kMisses;
    if (hit.leaf.kind() != NodeRef::kTriangles)
      return HitQueues::number_for(world.materials[world.geometry.shapes[hit.leaf.index()].material], false);
    const Part& part = world.parts[part_of(world.geometry, hit)];
    const uint32_t slot = part.slot_of(world.geometry.leaf(hit.leaf).triangle[hit.lane]);
    return HitQueues::number_for(world.materials[world.material_slots[slot]],
                                 is_plain && part.exact == nullptr);
  }
};

/// What the stages that shade a queue have in common.
template <typename Method>
struct QueueStage {
  World world;
  typename Method::Rules rules;
  Pool<Method> pool;
  Queue<> queue;

  /// Calls `take(steps, path, ray, number)`.
  template <typename Kinds, typename Take>
  RW_KERNEL void step(uint32_t i, const Take& take) const {
    if (i >= *queue.count) return;
    const uint32_t number = queue.items[i];
    typename Method::Path path = pool.paths.load(number);
    const Ray ray = pool.rays[number];
    PlaceOutput output(pool, number);
    typename Method::template Steps<Kinds> steps(world, rules, output);
    take(steps, path, ray, number);
    output.finish();
  }
};

template <typename Method, typename Kinds = AnyBsdf>
struct ShadeStage : QueueStage<Method> {
  RW_KERNEL void operator()(uint32_t i) const {
    this->template step<Kinds>(i, [&](auto& steps, auto& path, const Ray& ray, uint32_t number) {
      const Hit hit = this->pool.hits[number];
      steps.arrive(path, ray, surface_at(this->world, ray, hit), hit.t);
    });
  }
};

template <typename Method>
struct EscapeStage : QueueStage<Method> {
  RW_KERNEL void operator()(uint32_t i) const {
    this->template step<AnyBsdf>(
        i, [](auto& steps, auto& path, const Ray& ray, uint32_t /*number*/) { steps.escape(path, ray); });
  }
};

}  // namespace raywright
