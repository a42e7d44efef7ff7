// The surface of an exact shape that a ray has hit.
#pragma once

#include <optional>

#include "kernel/shapes/crossing.h"
#include "kernel/surface_point.h"

namespace raywright {

/// Fills in a new surface but for its position, in the shape's own space, where `line` is too.
RW_KERNEL_CALL void find_crossing_surface(const World& world, const PlacedShape& shape, const Line& line,
                                          const Crossing& crossing, SurfacePoint& surface);

/// Where the ray first meets the shape, however far off, in double precision.
RW_KERNEL_CALL std::optional<SurfacePoint> shape_surface(const World& world, uint32_t shape,
                                                         uint32_t instance, const Ray& ray);

}  // namespace raywright
