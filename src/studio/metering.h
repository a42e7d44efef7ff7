// Setting the lights and the backdrop by how light or dark the subject is, as a photographer does.
#pragma once

#include "scene/scene.h"

namespace raywright {

struct Metering {
  /// Factors for the studio's lights, and for the albedo of its ground.
  float exposure = 1, ground = 1;
  Backdrop backdrop{.top = {0.80F, 0.81F, 0.85F}, .bottom = {0.90F, 0.90F, 0.92F}};
};

/// Bright colours get less light, so that their shading stays under the tone curve's shoulder. Black gets
/// more, as only its reflections show its form. White and glass get a darker backdrop to stand out from.
Metering meter(const Node& subject);

}  // namespace raywright
