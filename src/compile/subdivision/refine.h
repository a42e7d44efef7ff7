// Subdivision surfaces refined ahead of time.
#pragma once

#include "scene/shapes.h"

namespace raywright {

inline constexpr size_t kMaxRefinedTriangles = 50'000'000;

/// With no camera to go by, triangles stay within this share of the surface's size.
inline constexpr double kRefinedShare = 1e-4;

/// Triangles with their vertices on the limit surface, and its normals there. If the subdivision has levels,
/// each edge of the cage is halved that often (under Catmull-Clark, at least once if it borders a face that
/// is not a quad). If not, edges are halved until the triangles are within `share` of the surface's size.
/// Throws past kMaxRefinedTriangles.
Mesh refine(const Subdivision& subdivision, double share = kRefinedShare);

}  // namespace raywright
