// Light that arrives at a point from one direction.
#pragma once

#include "image/color.h"

namespace raywright {

template <typename F>
struct LightSampleOf {
  /// Towards the light, of unit length.
  Vec3<F> direction;
  /// From a light that has no size, the irradiance instead.
  Vec3<F> radiance;
  /// Of sampling the direction, by solid angle. Infinite for a light that has no size.
  F pdf;

  /// For a light that was itself chosen by chance.
  RW_KERNEL void scale_chance(F chance) {
    if (any(pdf == kInfinity)) radiance *= pick(pdf == kInfinity, 1 / chance, F(1));
    pdf = pdf * chance;
  }
};

using LightSample = LightSampleOf<float>;

}  // namespace raywright
