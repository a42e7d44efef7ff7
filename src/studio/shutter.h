// Motion blur for a frame of a video, from what the scene is at several moments.
#pragma once

#include <span>

#include "scene/scene.h"

namespace raywright {

/// The first hierarchy, with a trajectory for each node that lies elsewhere in the others. They are at even
/// steps of time, and the shutter closes after `share` of it. Nodes are paired by their places in the
/// hierarchy.
NodePtr with_trajectories(std::span<const NodePtr> moments, double share);

/// That share of a motion.
CameraMotion part_of(CameraMotion motion, double share);

}  // namespace raywright
