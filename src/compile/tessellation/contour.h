// Meshes for the shapes that only lines can probe: quadrics, implicit solids and CSG.
#pragma once

#include "scene/shapes.h"

namespace raywright {

/// Quads on a grid with this many cells along its longest side. Sharp edges stay sharp, and each operand
/// keeps its material; whatever is thinner than a cell may be lost.
Mesh contour(const Shape& shape, int cells);

}  // namespace raywright
