// Staging a scene for one picture.
#pragma once

#include "studio/studio.h"

namespace raywright {

inline Scene stage(Scene scene, const StudioOptions& options, double aspect) {
  Studio once(scene, options, aspect);
  return once(std::move(scene));
}

}  // namespace raywright
