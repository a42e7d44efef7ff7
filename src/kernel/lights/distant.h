// What the lights that are infinitely far away answer.
#pragma once

#include "image/color.h"

namespace raywright {

struct DistantLight {
  /// Towards the light, of unit length.
  Vec3f direction;
  Color radiance;
  /// Of sampling the direction, by solid angle.
  float density;
};

}  // namespace raywright
