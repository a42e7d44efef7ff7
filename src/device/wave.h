// The samples that a device takes in one go.
#pragma once

#include "render/camera_rays.h"

namespace raywright {

/// A round's samples of some pixels. Each of those in turn has all of its own.
struct Wave {
  View view;
  const Pixel* pixels;
  Round round;
  uint32_t seed;
  PixelFilter filter;

  RW_KERNEL Ray ray(uint32_t slot, Sampler& sampler) const {
    const Pixel pixel = pixels[slot / round.count];
    return CameraRayGenerator{view, {}, round, seed, filter}.ray<float>(
        pixel.x, pixel.y, round.first + slot % round.count, sampler);
  }
};

}  // namespace raywright
