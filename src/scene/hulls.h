// Hulls: one-sided surfaces that face inwards and are open at most below, such as a cartoon's outline, a room
// or a sky.
#pragma once

#include "scene/mesh.h"

namespace raywright {

/// From outside, the camera looks through a hull, so light must get in too. This gives the mesh with the
/// materials of its outermost hull seen by the camera alone; or null, if it has none.
MeshPtr with_open_hull(const Mesh& mesh, Vec3d up);

}  // namespace raywright
