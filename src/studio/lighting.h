// The studio's lights. They are infinitely far away, so they suit a model of any size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "studio/framing.h"

namespace raywright {

inline constexpr std::string_view kDefaultLighting = "studio";

std::vector<std::string> lighting_names();

/// The named lights, set for a camera that looks from there. The floor has the given albedo.
Environment studio_lights(std::string_view name, ViewAngles camera, Color floor, float strength = 1);

/// About y.
Environment turned(Environment environment, const Transform& turn);

/// Factors for a model's own lights and for the studio's.
struct LightBalance {
  float own = 1, studio = 1;
};

/// The studio's lights give way to the model's, which are dimmed only if they alone would be brighter than
/// those. glTF gives no exposure, and exporters differ by a factor of 683 in what they make of a lamp.
LightBalance balance_lights(std::span<const Light> lights, const Bounds3d& model);
void dim(Light& light, float factor);

/// An environment map, scaled to light the floor as brightly as the studio's own lights do.
Environment environment_map_lights(std::shared_ptr<const Image<Color>> image);

/// That of a matte floor which would look as such a map's lower half does.
Color ground_albedo(const Environment& environment_map);

}  // namespace raywright
