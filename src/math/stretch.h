// How much a transform lengthens things.
#pragma once

#include "math/transform.h"

namespace raywright {

/// No vector grows by more than this (Gershgorin). It is exact unless the transform shears.
inline double greatest_stretch(const Transform& transform) {
  double most = 0;
  for (const Vec3d column : {transform.x, transform.y, transform.z}) {
    most = std::max(most, dot(abs(transform.transposed(column)), Vec3d::all(1)));
  }
  return std::sqrt(most);
}

}  // namespace raywright
