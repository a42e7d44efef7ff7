// The surface of an exact shape that a ray has hit.
#pragma once

#include <optional>

#include "kernel/surface_point.h"

namespace raywright {

/// Where the ray first meets the shape, however far off, in double precision.
std::optional<SurfacePoint> shape_surface(const World& world, uint32_t shape, uint32_t instance,
                                          const Ray& ray);

}  // namespace raywright
