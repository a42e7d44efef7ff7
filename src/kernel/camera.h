// Rays from the eye.
#pragma once

#include "kernel/ray.h"

namespace raywright {

/// A camera and a picture size, in a world's coordinates.
struct View {
  Vec3f eye;
  /// Towards the picture's top left corner, and the steps of one pixel across and down from there.
  Vec3f corner, across, down;

  /// `place` is in pixels from the top left corner. The direction has unit length.
  RW_KERNEL Ray ray(Vec2f place) const {
    return {eye, kInfinity, normalize(corner + across * place.x + down * place.y)};
  }
};

}  // namespace raywright
