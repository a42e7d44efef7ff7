// What moves while the shutter is open, as instances take it.
#pragma once

#include <span>
#include <vector>

#include "scene/trajectory.h"

namespace raywright {

/// The keys of a Motion for all that is under a node, close enough for their matrices to be mixed. `outer` is
/// that of the node's parent, which `to_world` places at time 0, and `box` holds the node then, in the world.
std::vector<Transform> motion_keys(const Trajectory& trajectory, const Transform& to_world,
                                   std::span<const Transform> outer, const Bounds3d& box);

/// Around a box at all times.
Bounds3d swept_bounds(const Bounds3d& box, std::span<const Transform> keys);

}  // namespace raywright
