// The kinds of ray that a TraceStage traces.
#pragma once

#include "device/trace_stage.h"
#include "kernel/integrator/shadow.h"
#include "kernel/shapes/hit_surface.h"

namespace raywright {

/// Finds each one's nearest hit.
struct PathRays {
  static constexpr bool kAnyHit = false;
  /// Set in an item beside its ray's number.
  static constexpr uint32_t kFromCamera = 1U << 31;

  const Ray* rays;
  Hit* hits;

  RW_KERNEL static uint32_t number_of(uint32_t item) { return item & ~kFromCamera; }

  RW_KERNEL void start(CompressedTraversal<kAnyHit>& traversal, const CompressedGeometry& geometry,
                       uint32_t item) const {
    traversal.start(geometry, rays[number_of(item)], (item & kFromCamera) != 0);
  }

  RW_KERNEL bool finish(uint32_t item, const Hit& hit, int /*turn*/) const {
    hits[number_of(item)] = hit;
    return false;
  }
};

/// Leaves of each light what arrives. One that may get through what blocks it becomes a passing ray.
struct ShadowRays {
  static constexpr bool kAnyHit = true;

  const Ray* rays;
  ShadowLight* lights;
  SeeThrough see_through;
  Queue<> passing{};
  Ray* onward_rays = nullptr;

  RW_KERNEL void start(CompressedTraversal<kAnyHit>& traversal, const CompressedGeometry& geometry,
                       uint32_t item) const {
    traversal.start(geometry, rays[item], false);
  }

  RW_KERNEL bool finish(uint32_t item, const Hit& hit, int /*turn*/) const {
    ShadowLight& light = lights[item];
    if (hit.found() && see_through.may_pass(light)) {
      onward_rays[item] = rays[item];
      passing.push(item);
    } else {
      light.color = hit.found() ? Color{} : with_transmittance(light, rays[item]);
    }
    return false;
  }
};

/// Takes each light through one surface after another.
struct PassingRays {
  static constexpr bool kAnyHit = false;

  World world;
  const Ray* rays;
  ShadowLight* lights;
  Ray* onward_rays;

  RW_KERNEL void start(CompressedTraversal<kAnyHit>& traversal, const CompressedGeometry& geometry,
                       uint32_t item) const {
    traversal.start(geometry, onward_rays[item], false);
  }

  RW_KERNEL bool finish(uint32_t item, const Hit& hit, int turn) const {
    ShadowLight& light = lights[item];
    Ray& ray = onward_rays[item];
    if (!hit.found()) {
      light.color = with_transmittance(light, ray);
      return false;
    }
    if (!pass_through(world, surface_at(world, ray, hit), hit.t, rays[item], ray, light)) return false;
    if (turn == SeeThrough::kMostSurfaces) light.color = {};
    return turn < SeeThrough::kMostSurfaces;
  }
};

}  // namespace raywright
