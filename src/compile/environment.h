// Preparing an environment for importance sampling.
#pragma once

#include "compile/storage.h"
#include "kernel/light/environment.h"
#include "scene/scene.h"

namespace raywright {

EnvironmentLight compile_environment(const Environment& environment, Storage& storage);

/// Sets all that does not depend on the image.
void adjust_environment_map(const EnvironmentMap& environment_map, EnvironmentMapLight& light);

}  // namespace raywright
