// Meshes for the shapes that only lines can probe: quadrics, implicit solids and CSG.
#pragma once

#include "scene/shapes.h"

namespace raywright {

/// Quads on a grid that is fine enough for a gently curved surface to be within `share` of the shape's
/// radius. Sharp edges stay sharp, and each operand keeps its material; whatever is thinner than a cell may
/// be lost.
Mesh contour(const Shape& shape, double share);

}  // namespace raywright
