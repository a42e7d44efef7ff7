// Filling the outlines that a cut leaves, holes and all.
#pragma once

#include <span>
#include <vector>

#include "scene/mesh.h"

namespace raywright {

/// Indices of positions, in order round a polygon.
using Loop = std::vector<uint32_t>;

/// Gives polygons that touch themselves along a bridge to each hole. The loops lie in one plane. Seen from
/// where `normal` points, outlines run anticlockwise and holes clockwise. After Eberly (2002), "Triangulation
/// by ear clipping".
std::vector<Loop> bridge_holes(std::vector<Loop> loops, std::span<const Vec3d> positions, Vec3d normal);

/// Flips inner edges until the triangles are Delaunay's (Lawson 1977). A cut through a flat face leaves
/// points in a row, and a triangle on three of those would fold the next cut onto itself.
void flip_slivers(std::span<Triangle> triangles, std::span<const Vec3d> positions, Vec3d normal);

}  // namespace raywright
