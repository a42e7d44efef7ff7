// The studio's lights. They are infinitely far away, so they suit a model of any size.
#pragma once

#include "scene/scene.h"

namespace raywright {

/// Soft boxes around a camera that stands at `azimuth`: a key light above its left, a fill at its right, and
/// a rim light behind the model. The floor has the given albedo.
Environment studio_lights(double azimuth, Color floor);

/// A panorama, scaled to light the floor as brightly as the studio's own lights do.
Environment panorama_lights(std::shared_ptr<const Image<Color>> image);

}  // namespace raywright
