// What every material answers, in sharp(), matte(), respond() and sample(); bsdf.h says what they mean.
//
// Directions are unit vectors that point away from the surface, in a frame
// whose z is the shading normal on the side of `out`, the direction towards the eye.
#pragma once

#include "image/color.h"

namespace raywright {

/// For a given pair of directions. Perfectly sharp lobes count for nothing here.
template <typename F>
struct ResponseOf {
  /// The BSDF times the cosine at the incoming direction.
  Vec3<F> value{};
  /// Of sampling that direction, by solid angle.
  F density = 0;

  RW_KERNEL ResponseOf scaled(F of_value, F of_density) const {
    return {value * of_value, density * of_density};
  }
  RW_KERNEL ResponseOf& operator+=(const ResponseOf& other) {
    return *this = {value + other.value, density + other.density};
  }
};

template <typename F>
struct ScatterOf {
  Vec3<F> in{};
  /// The response's value over its density. Zero if the path ends.
  Vec3<F> weight{};
  /// Infinite for a perfectly sharp lobe.
  F density = 0;
};

using Response = ResponseOf<float>;
using Scatter = ScatterOf<float>;

template <typename F>
RW_KERNEL Vec3<F> mirrored(Vec3<F> out) {
  return {-out.x, -out.y, out.z};
}

/// The chance of picking `one` of two weights; 0 if both are 0.
RW_KERNEL float share_of(float one, float other) {
  return one > 0 ? one / (one + other) : 0;
}

template <typename F>
RW_KERNEL ScatterOf<F> scatter_along(Vec3<F> in, const ResponseOf<F>& response) {
  return pick(response.density > 0,
              ScatterOf<F>{in, response.value * (1 / response.density), response.density}, ScatterOf<F>{});
}

}  // namespace raywright
