// The material of a part whose file gives only its colour.
#pragma once

#include "material/material.h"

namespace raywright {

inline constexpr MaterialValues kPrintedPlastic{
    .bsdf = Pbr{.base = {.roughness = 0.4F}}, .color = Color::all(1), .is_pigment = true};

inline Material plastic_of(Color color) {
  Material material{kPrintedPlastic};
  material.color = color;
  return material;
}

}  // namespace raywright
