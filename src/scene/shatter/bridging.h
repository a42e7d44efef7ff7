// Polygons with holes as plain polygons, which touch themselves along a bridge to each hole.
#pragma once

#include <span>
#include <vector>

#include "math/vector.h"

namespace raywright {

/// Indices of positions, in order round a polygon.
using Loop = std::vector<uint32_t>;

/// The loops lie in one plane. Seen from where `normal` points, outlines run anticlockwise and holes
/// clockwise. After Eberly (2002), "Triangulation by ear clipping".
std::vector<Loop> bridge_holes(std::vector<Loop> loops, std::span<const Vec3d> positions, Vec3d normal);

}  // namespace raywright
