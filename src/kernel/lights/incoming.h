// Light that arrives at a point from one direction.
#pragma once

#include "image/color.h"

namespace raywright {

struct IncomingLight {
  /// Towards the light, of unit length.
  Vec3f direction;
  /// From a light that has no size, the irradiance instead.
  Color radiance;
  /// Of sampling the direction, by solid angle. Infinite for a light that has no size.
  float density;

  /// For a light that was itself chosen by chance.
  RW_KERNEL void scale_chance(float chance) {
    if (density == kInfinity) radiance *= 1 / chance;
    density *= chance;
  }
};

}  // namespace raywright
