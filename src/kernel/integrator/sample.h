// What a camera ray brings back.
#pragma once

#include "image/color.h"

namespace raywright {

struct Sample {
  enum class Seen : uint8_t { kBackground, kShadowCatcher, kSubject };

  Seen seen = Seen::kBackground;
  /// From the surface that was seen.
  Color light{};
  /// For a shadow catcher: what `light` would have been with nothing in the way.
  Color unshadowed{};
  /// To guide the denoiser.
  Color albedo{};
  Vec3f normal{};
  /// Whether chance has a large part in it, as at glass, where a few samples may all miss a faint reflection
  /// and so seem to agree.
  bool is_noisy = false;
};

/// A sampler's first dimensions aim the ray.
enum CameraDimension : uint8_t { kPixelDimension, kLensDimension, kTimeDimension, kFirstFreeDimension };

}  // namespace raywright
