// The paths that are under way on a device. Each sample stays in one place of the pool until it is finished,
// and only that place's thread adds to it. So its sums are taken in a fixed order.
#pragma once

#include "device/columns.h"
#include "device/queue.h"
#include "kernel/integrator/path.h"

namespace raywright {

struct Place {
  /// On its stack: one, or more where Whitted's rays fork. kNone once there are no more samples to take.
  uint32_t paths = 0;
  /// That its last step cast.
  uint32_t shadows = 0;
};

/// A place's paths, and its shadows, are numbered `place + k * place_count`.
template <typename Method>
struct Pool {
  /// A power of two.
  uint32_t place_count;
  Place* places;
  Columns<typename Method::Path> paths;
  /// Of each path.
  Ray* rays;
  Hit* hits;
  ShadowLight* lights;
  Ray* shadow_rays;
  Queue<> shadows;
  /// For each sample of the wave.
  typename Method::Result* results;
};

/// Takes what a step of a place's topmost path makes. The integrator calls it only for a lane that is in use.
template <typename Method>
class PlaceOutput : public PathHooks<float> {
 public:
  RW_KERNEL PlaceOutput(const Pool<Method>& pool, uint32_t path)
      : pool_(pool), number_(path & (pool.place_count - 1)), place_{path >> highest_bit(pool.place_count)} {}

  RW_KERNEL auto& sample_at(uint32_t slot) const { return pool_.results[slot]; }

  RW_KERNEL void add(const typename Method::Path& path, const Ray& ray, bool /*lanes*/ = true) {
    const uint32_t number = number_ + place_.paths++ * pool_.place_count;
    pool_.paths.store(number, path);
    pool_.rays[number] = ray;
  }

  RW_KERNEL void cast_shadow(const Ray& ray, const ShadowLight& light, bool /*lanes*/ = true) {
    const uint32_t number = number_ + place_.shadows++ * pool_.place_count;
    pool_.lights[number] = light;
    pool_.shadow_rays[number] = ray;
    pool_.shadows.push(number);
  }

  RW_KERNEL void finish() const { pool_.places[number_] = place_; }

 private:
  const Pool<Method>& pool_;
  uint32_t number_;
  Place place_;
};

}  // namespace raywright
