// A quick look through the camera, to learn what a picture is of before rendering it.
#pragma once

#include "render/method.h"

namespace raywright {

struct Glimpse {
  /// A sphere that holds most of what is in view.
  Vec3f center{};
  float radius = 0;
  /// The width of a pixel on a typical surface in view.
  float pixel_size = 0;
  /// The share of the picture that shows a perfect mirror or smooth glass.
  float sharp_share = 0;
};

/// If nothing is in view, the sizes are 0.
Glimpse glimpse(const Shot& shot);

}  // namespace raywright
