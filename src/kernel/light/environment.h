// Light from all around: a panorama, or else a room, which may be as plain as one colour.
#pragma once

#include "kernel/light/panorama.h"
#include "kernel/light/room.h"

namespace raywright {

struct EnvironmentLight {
  PanoramaLight panorama{};
  RoomLight room{};

  /// Where the light is even, a material's own samples do better.
  RW_KERNEL bool sampled() const { return panorama.sampled() || !room.panels.empty(); }

  /// Whether it is sure to have no sun, so that paths from the eye find its caustics better than photons do.
  RW_KERNEL bool is_soft() const { return panorama.pixels.empty(); }

  /// `direction` has unit length.
  template <typename F = float>
  RW_KERNEL LightSampleOf<F> along(Vec3<F> direction) const {
    return panorama.pixels.empty() ? room.along(direction) : panorama.along(direction);
  }

  template <typename F = float>
  RW_STAGE LightSampleOf<F> sample(Vec2<F> u) const {
    return panorama.pixels.empty() ? room.sample(u) : panorama.sample(u);
  }
};

}  // namespace raywright
