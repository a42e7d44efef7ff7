// Light from all around: an environment map, or else a room, which may be as plain as one colour.
#pragma once

#include "kernel/light/environment_map.h"
#include "kernel/light/room.h"

namespace raywright {

struct EnvironmentLight {
  EnvironmentMapLight environment_map{};
  RoomLight room{};

  /// Where the light is even, a material's own samples do better.
  RW_KERNEL bool sampled() const { return environment_map.sampled() || !room.panels.empty(); }

  /// Whether it is sure to have no sun, so that paths from the eye find its caustics better than photons do.
  RW_KERNEL bool is_soft() const { return environment_map.pixels.empty(); }

  /// `direction` has unit length.
  template <typename F = float>
  RW_KERNEL LightSampleOf<F> along(Vec3<F> direction) const {
    return environment_map.pixels.empty() ? room.along(direction) : environment_map.along(direction);
  }

  template <typename F = float>
  RW_STAGE LightSampleOf<F> sample(Vec2<F> u) const {
    return environment_map.pixels.empty() ? room.sample(u) : environment_map.sample(u);
  }
};

}  // namespace raywright
