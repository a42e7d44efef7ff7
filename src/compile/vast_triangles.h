// A point of a triangle is found to within a rounding of the triangle's size. On a vast floor, that is more
// than the size of what stands on it.
#pragma once

#include "scene/scene.h"

namespace raywright {

/// Whether what fills this box is so much larger than the focus, and so near, that floats would blur it
/// there.
bool is_vast(const Bounds3d& box, const Focus& focus);

/// The mesh, in its own space, with its triangles divided until none is much larger than the focus or than
/// its distance from that. Nothing if none of them is vast.
std::optional<Mesh> divide_vast_triangles(const Mesh& mesh, const Transform& to_world, const Focus& focus);

}  // namespace raywright
