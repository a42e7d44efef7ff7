// Splitting polygons into triangles.
#pragma once

#include <vector>

#include "scene/mesh.h"

namespace raywright {

/// The triangles of each face in turn, as indices of the mesh's corners, wound as the face is. A face of n
/// corners always gives n - 2, even if it is concave, warped, or touches or crosses itself.
std::vector<Triangle> triangulate(const Mesh& mesh);

/// The face that each of those came from.
std::vector<uint32_t> faces_of_triangles(const Mesh& mesh);

/// Turns triangles of the mesh's corners into triangles of its positions.
std::vector<Triangle> corners_to_positions(const Mesh& mesh, std::vector<Triangle> triangles);

}  // namespace raywright
