// Finding the clear solids that may touch or hold one another.
#pragma once

#include "compile/workshop.h"

namespace raywright {

/// Empty unless there are at least two. `placement` is that of the root's parent.
Media compile_media(const Node& root, const Placement& placement, Workshop& workshop);

/// The placement's transform, but a clear solid is larger by a few roundings. One that stands on a floor then
/// sinks into it, and rays inside meet the floor and not, by chance, the solid's own underside.
Transform settled(const Placement& placement, BoundsCache& boxes);

}  // namespace raywright
