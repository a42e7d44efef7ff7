// Facts about shapes that only tracing them can give.
#pragma once

#include "scene/statistics.h"

namespace raywright {

/// Like statistics, but shapes that are not meshes count too. If there are any, the area and the volume are
/// estimates from casting rays.
Statistics survey(const Scene& scene);

}  // namespace raywright
