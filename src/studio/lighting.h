// The studio's lights. They are infinitely far away, so they suit a model of any size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace raywright {

inline constexpr std::string_view kDefaultLighting = "studio";

std::vector<std::string> lighting_names();

/// The named lights, around a camera that stands at `azimuth`. The floor has the given albedo.
Environment studio_lights(std::string_view name, double azimuth, Color floor);

/// An environment map, scaled to light the floor as brightly as the studio's own lights do.
Environment environment_map_lights(std::shared_ptr<const Image<Color>> image);

}  // namespace raywright
