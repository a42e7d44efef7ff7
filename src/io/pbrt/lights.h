// pbrt's lights.
#pragma once

#include "io/pbrt/values.h"

namespace raywright::pbrt {

/// Adds a LightSource to the scene.
void add_light(const Parameters& parameters, const Transform& to_world, Values& values, Scene& scene);

struct AreaLight {
  Textured<Color> radiance;
  bool is_two_sided;
  /// If set, the radiance is to be scaled so that a shape gives this.
  std::optional<double> power;
};

AreaLight make_area_light(const Parameters& parameters, Values& values);

}  // namespace raywright::pbrt
