// From radiance to what a display can show.
#pragma once

#include "image/color.h"

namespace raywright {

/// The Khronos PBR Neutral tone mapper, as its specification defines it. Under even white light a material
/// keeps its base colour; highlights roll off and lose saturation. The result is linear, from 0 to 1.
[[gnu::always_inline]] inline Color pbr_neutral(Color radiance) {
  constexpr float kFresnel = 0.04F;
  constexpr float kShoulder = 0.8F - kFresnel;
  constexpr float kDesaturation = 0.15F;
  const float least = min_component(radiance);
  const Color color =
      radiance - Color::all(least <= 2 * kFresnel ? least - square(least) / (4 * kFresnel) : kFresnel);
  const float peak = max_component(color);
  if (peak <= kShoulder) return color;
  const float new_peak = 1 - square(1 - kShoulder) / (peak + 1 - 2 * kShoulder);
  return mix(Color::all(new_peak), color * (new_peak / peak), 1 / (kDesaturation * (peak - new_peak) + 1));
}

}  // namespace raywright
