// Finding the clear solids that may touch or hold one another.
#pragma once

#include "compile/workshop.h"

namespace raywright {

/// Empty unless there are at least two, or the eye or a light may be inside one. `recentre` takes the scene
/// to the world. If there is just one, `lone` becomes its box.
Media compile_media(const Scene& scene, const Transform& recentre, Workshop& workshop, Bounds3d& lone);

bool holds_eye_or_light(const Bounds3d& box, const Scene& scene, const Transform& recentre);

/// The placement's transform, but a clear solid is larger by a few roundings. One that stands on a floor then
/// sinks into it, and rays inside meet the floor and not, by chance, the solid's own underside.
Transform settled(const Placement& placement, BoundsCache& boxes);

}  // namespace raywright
