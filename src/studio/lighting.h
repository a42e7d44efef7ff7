// The studio's lights. They are infinitely far away, so they suit a model of any size.
#pragma once

#include "scene/scene.h"

namespace raywright {

/// Soft boxes around a camera that looks along -z: a key light above its left, a fill at its right, and a rim
/// light behind the model. Below the horizon is a floor of the given albedo.
Image<Color> studio_lights(Color floor);

/// The radiance of a white matte floor under this environment.
Color floor_light(const Image<Color>& environment);

}  // namespace raywright
