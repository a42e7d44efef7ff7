// Facts about shapes that only tracing them can give.
#pragma once

#include "scene/statistics.h"

namespace raywright {

/// Points all over the outside of a shape, for an Outline.
std::vector<Vec3d> surface_points(const Shape& shape);

/// Like statistics, but shapes that are not meshes count too. If there are any, the area and the volume are
/// estimates from casting rays.
Statistics survey(const Scene& scene);

}  // namespace raywright
