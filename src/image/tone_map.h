// From radiance to what a display can show.
#pragma once

#include "image/color.h"

namespace raywright {

inline constexpr float kNeutralFresnel = 0.04F;

/// The Khronos PBR Neutral tone mapper, as its specification defines it. Under even white light a material
/// keeps its base colour; highlights roll off and lose saturation. The result is linear, from 0 to 1.
/// `fresnel` is what it takes off for the reflection of that light, which the specification fixes.
[[gnu::always_inline]] inline Color pbr_neutral(Color radiance, float fresnel = kNeutralFresnel) {
  constexpr float kShoulder = 0.76F;
  constexpr float kDesaturation = 0.15F;
  const float least = min_component(radiance);
  const Color color =
      radiance - Color::all(least <= 2 * fresnel ? least - square(least) / (4 * fresnel) : fresnel);
  const float peak = max_component(color);
  if (peak <= kShoulder) return color;
  const float new_peak = 1 - square(1 - kShoulder) / (peak + 1 - 2 * kShoulder);
  return mix(Color::all(new_peak), color * (new_peak / peak), 1 / (kDesaturation * (peak - new_peak) + 1));
}

}  // namespace raywright
