// What the surroundings give a surface that nothing shades.
#pragma once

#include "kernel/light/environment.h"

namespace raywright {

/// The radiance of a white matte surface with this normal.
Color sky_light(const EnvironmentLight& environment, Vec3f normal);

}  // namespace raywright
