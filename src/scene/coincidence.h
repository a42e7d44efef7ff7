// Faces in one place: decals, flush inlays and sheets with a material on each side.
#pragma once

#include "scene/placement.h"

namespace raywright {

/// Of two such faces that look different, moves the one that should show forwards: well past any rounding,
/// and far too little to see. That is one with alpha, or else that of the smaller piece, or else the later.
///
/// The placements are of distinct meshes. Each gets a changed copy, or null.
std::vector<MeshPtr> lift_coincident_faces(std::span<const Placement> meshes, const Focus& focus);

}  // namespace raywright
