// Light that arrives at a point from one direction.
#pragma once

#include "image/color.h"

namespace raywright {

template <typename F>
struct IncomingLightOf {
  /// Towards the light, of unit length.
  Vec3<F> direction;
  /// From a light that has no size, the irradiance instead.
  Vec3<F> radiance;
  /// Of sampling the direction, by solid angle. Infinite for a light that has no size.
  F density;

  /// For a light that was itself chosen by chance.
  RW_KERNEL void scale_chance(F chance) {
    if (any(density == kInfinity)) radiance *= pick(density == kInfinity, 1 / chance, F(1));
    density = density * chance;
  }
};

using IncomingLight = IncomingLightOf<float>;

}  // namespace raywright
