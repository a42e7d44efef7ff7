// The stages that trace rays.
#pragma once

#include "device/queue.h"
#include "kernel/bvh/gpu/traversal.h"
#include "kernel/integrator/shadow.h"
#include "kernel/shapes/hit_surface.h"

namespace raywright {

/// Finds the nearest hit of each ray that is listed.
template <bool kShapes>
struct TraceStage {
  CompressedGeometry geometry;
  const Ray* rays;
  const uint32_t* numbers;
  Hit* hits;

  RW_KERNEL void operator()(uint32_t i) const {
    hits[i] = CompressedTraversal<false, kShapes>::trace(geometry, rays[numbers[i]]);
  }
};

/// Leaves of each light what arrives. One that may get through what blocks it stays flagged, and its ray is
/// copied.
template <bool kShapes>
struct ShadowStage {
  CompressedGeometry geometry;
  SeeThrough see_through;
  Queue<ShadowLight> shadows;
  Ray* onward_rays;

  RW_KERNEL void operator()(uint32_t i) const {
    const uint32_t number = shadows.numbers[i];
    const Ray& ray = shadows.rays[number];
    const bool blocked = CompressedTraversal<true, kShapes>::trace(geometry, ray).found();
    ShadowLight& light = shadows.items[number];
    if (blocked && see_through.may_pass(light)) {
      onward_rays[number] = ray;
      return;
    }
    light.color = blocked ? Color{} : with_transmittance(light, ray);
    shadows.flags[number] = 0;
  }
};

/// Takes each of those through the surface that it has met.
struct PassThroughStage {
  World world;
  Queue<ShadowLight> shadows;
  Ray* onward_rays;
  const Hit* hits;
  /// Whether a light that has farther to go is lost.
  bool last;

  RW_KERNEL void operator()(uint32_t i) const {
    const uint32_t number = shadows.numbers[i];
    ShadowLight& light = shadows.items[number];
    Ray& ray = onward_rays[number];
    const Hit hit = hits[i];
    if (!hit.found()) light.color = with_transmittance(light, ray);
    const bool goes_on = hit.found() && pass_through(world, surface_at(world, ray, hit), hit.t,
                                                     shadows.rays[number], ray, light);
    if (goes_on && last) light.color = {};
    shadows.flags[number] = static_cast<uint8_t>(goes_on);
  }
};

}  // namespace raywright
