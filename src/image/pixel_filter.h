// How a pixel weighs the light around its middle. Each is the same along x and along y.
#pragma once

#include "math/special_functions.h"
#include "math/warp.h"

namespace raywright {

struct PixelFilter {
  enum class Kind : uint8_t { kBox, kTent, kGaussian };

  Kind kind = Kind::kTent;
  /// In pixels. The second is a Gaussian's standard deviation.
  float radius = 1, sigma = 0;

  RW_KERNEL static constexpr PixelFilter box() { return {Kind::kBox, 0.5F}; }

  /// From the pixel's middle, spread like the filter.
  template <typename F>
  RW_KERNEL Vec2<F> sample(Vec2<F> u) const {
    if (kind == Kind::kBox) return (u - Vec2<F>{0.5F, 0.5F}) * (2 * radius);
    if (kind == Kind::kTent) return Vec2<F>{sample_tent(u.x), sample_tent(u.y)} * radius;
    const float scale = sigma * std::numbers::sqrt2_v<float>, kept = error_function(radius / scale);
    return Vec2<F>{inverse_error_function((2 * u.x - 1) * kept),
                   inverse_error_function((2 * u.y - 1) * kept)} *
           scale;
  }

  bool operator==(const PixelFilter&) const = default;
};

}  // namespace raywright
