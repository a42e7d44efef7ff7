// Finding the clear solids that may touch or hold one another.
#pragma once

#include "compile/build_context.h"

namespace raywright {

/// The same hierarchy, but with the grids of its media in the space of the scene.
NodePtr with_placed_grids(const NodePtr& root);

/// Those that touch no other are left out, unless one may hold the eye or a light; `lone` gets their boxes.
/// `recentre` takes the scene to the world.
Media compile_media(const Scene& scene, const Transform& recentre, BuildContext& context,
                    std::vector<Bounds3d>& lone);

bool holds_eye_or_light(std::span<const Bounds3d> boxes, const Scene& scene, const Transform& recentre);

/// The placement's transform, but a clear solid is larger by a few roundings. One that stands on a floor then
/// sinks into it, and rays inside meet the floor and not, by chance, the solid's own underside.
Transform settled(const Placement& placement, BoundsCache& boxes);

}  // namespace raywright
