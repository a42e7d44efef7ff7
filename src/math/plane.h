// A plane that cuts things.
#pragma once

#include "math/transform.h"

namespace raywright {

/// Keeps the points whose dot product with the unit normal is at most the offset.
struct CuttingPlane {
  Vec3d normal;
  double offset;

  /// In the space that the transform leads from.
  CuttingPlane before(const Transform& transform) const {
    const Vec3d carried = transform.transposed(normal);
    return {normalize(carried), (offset - dot(normal, transform.origin)) / length(carried)};
  }

  bool operator==(const CuttingPlane&) const = default;
};

}  // namespace raywright
