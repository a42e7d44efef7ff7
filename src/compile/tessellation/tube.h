// Meshes for curves.
#pragma once

#include "scene/shapes.h"

namespace raywright {

/// One closed tube with round ends from each kink to the next. They overlap where the curve meets itself. No
/// point is farther from the shape than `error`.
Mesh tube_mesh(const Curve& curve, double error);

}  // namespace raywright
