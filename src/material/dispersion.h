// How an index of refraction changes with the wavelength, for a renderer that works in RGB.
#pragma once

#include "image/color.h"

namespace raywright {

/// By Cauchy's equation. `ior` is for Fraunhofer's d line, and `dispersion` is 20 over the Abbe number.
template <typename F>
RW_KERNEL F dispersed_ior(F ior, F dispersion, F nanometres) {
  constexpr float kD = 587.56F, kF = 486.13F, kC = 656.27F;
  const F spread = (ior - 1) * dispersion * (0.05F / (1 / square(kF) - 1 / square(kC)));
  return max(ior + spread * (1 / square(nanometres) - 1 / square(kD)), min(ior, F(1)));
}

template <typename F>
struct WavelengthSampleOf {
  F nanometres;
  /// Its mean is white.
  Vec3<F> weight;
};

/// Blue, green and red each have a third of the range, and fade into one another.
template <typename F>
RW_KERNEL WavelengthSampleOf<F> sample_wavelength(F u) {
  const auto past = [&](float border) { return min(max(3 * (u - border) + 0.5F, F(0)), F(1)); };
  const F past_blue = past(1.0F / 3), past_green = past(2.0F / 3);
  return {mix(F(420), F(660), u), Vec3<F>{past_green, past_blue - past_green, 1 - past_blue} * 3};
}

}  // namespace raywright
