// What every material answers, in sharp(), matte(), respond() and sample(); bsdf.h says what they mean.
//
// Directions are unit vectors that point away from the surface, in a frame
// whose z is the shading normal on the side of `out`, the direction towards the eye.
#pragma once

#include "image/color.h"

namespace raywright {

/// For a given pair of directions. Perfectly sharp lobes count for nothing here.
struct Response {
  /// The BSDF times the cosine at the incoming direction.
  Color value{};
  /// Of sampling that direction, by solid angle.
  float density = 0;

  RW_KERNEL Response scaled(float of_value, float of_density) const {
    return {value * of_value, density * of_density};
  }
  RW_KERNEL Response& operator+=(const Response& other) {
    return *this = {value + other.value, density + other.density};
  }
};

struct Scatter {
  Vec3f in{};
  /// The response's value over its density. Zero if the path ends.
  Color weight{};
  /// Infinite for a perfectly sharp lobe.
  float density = 0;
};

RW_KERNEL Vec3f mirrored(Vec3f out) {
  return {-out.x, -out.y, out.z};
}

/// The chance of picking `one` of two weights; 0 if both are 0.
RW_KERNEL float share_of(float one, float other) {
  return one > 0 ? one / (one + other) : 0;
}

RW_KERNEL Scatter scatter_along(Vec3f in, const Response& response) {
  return response.density > 0 ? Scatter{in, response.value * (1 / response.density), response.density}
                              : Scatter{};
}

}  // namespace raywright
