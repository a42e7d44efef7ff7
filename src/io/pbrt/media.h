// pbrt's media.
#pragma once

#include "io/pbrt/values.h"

namespace raywright::pbrt {

/// Its grids lie in the scene's space.
MediumPtr make_medium(const Parameters& parameters, const Transform& to_world, const Values& values);

}  // namespace raywright::pbrt
