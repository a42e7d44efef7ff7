// How a picture of all directions lies on the sphere.
#pragma once

#include "math/turns.h"

namespace raywright {

enum class SphereMapping : uint8_t {
  kEquirectangular,  ///< with +y at the top and -z in the middle
  kPoleToPole,       ///< the same, but the middles of the first and last rows are at the poles, as in Mitsuba
  kEqualArea,        ///< a square with +z in the middle and -z at the corners (Clarberg 2008), as in pbrt
};

/// From the top left corner of the unit square, for a direction of unit length.
template <typename F>
RW_KERNEL Vec2<F> place_in_map(SphereMapping mapping, Vec3<F> direction) {
  if (mapping != SphereMapping::kEqualArea) {
    const F sine = sqrt(square(direction.x) + square(direction.z));
    return {turns_of(direction.x, -direction.z) + 0.5F, 2 * turns_of(sine, direction.y)};
  }
  const F radius = sqrt((square(direction.x) + square(direction.y)) / (1 + abs(direction.z)));
  const F y = radius * 4 * turns_of(abs(direction.y), abs(direction.x)), x = radius - y;
  return {0.5F + 0.5F * copysign(pick(direction.z < 0, 1 - y, x), direction.x),
          0.5F + 0.5F * copysign(pick(direction.z < 0, 1 - x, y), direction.y)};
}

template <typename F>
RW_KERNEL Vec3<F> direction_in_map(SphereMapping mapping, Vec2<F> place) {
  if (mapping != SphereMapping::kEqualArea) {
    const Vec2<F> around = on_circle(place.x), down = on_circle(place.y / 2);
    return {-down.y * around.y, down.x, down.y * around.x};
  }
  const F x = 2 * place.x - 1, y = 2 * place.y - 1, inside = 1 - abs(x) - abs(y), radius = 1 - abs(inside);
  const F lean = min(max((abs(y) - abs(x)) / max(radius, F(1e-9F)), F(-1)), F(1));
  const Vec2<F> ring = on_circle((lean + 1) * 0.125F) * (radius * sqrt(2 - square(radius)));
  return {copysign(ring.x, x), copysign(ring.y, y), copysign(1 - square(radius), inside)};
}

/// The solid angle for each unit of the square's area, there.
template <typename F>
RW_KERNEL F solid_angle_in_map(SphereMapping mapping, Vec3<F> direction) {
  if (mapping == SphereMapping::kEqualArea) return 4 * kPi;
  return 2 * kPi * kPi * sqrt(square(direction.x) + square(direction.z));
}

}  // namespace raywright
