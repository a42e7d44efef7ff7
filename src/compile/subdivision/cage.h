// From a mesh as its file gave it to a cage that can be subdivided.
#pragma once

#include "scene/shapes.h"

namespace raywright {

/// The most corners that a face may have, and the most faces around a vertex. The work for each such face
/// grows with the square of that number.
inline constexpr size_t kMaxValence = 256;

/// A value at each corner. Corners of one vertex that agree share it, so it is smooth there; others are a
/// seam.
struct CageChannel {
  std::vector<Vec3d> values;
  std::vector<int> indices;
};

/// Vertices at one place are joined, faces are wound outwards, and those with no area to them are left out.
/// For Loop's scheme, all are triangles.
struct Cage {
  Vec3d center;
  /// Less the centre.
  std::vector<Vec3d> positions;
  std::vector<int> corners, face_sizes;
  /// The mesh's face that each came from.
  std::vector<uint32_t> source_faces;
  CageChannel uvs, colors;
  /// Two vertices for each crease, and one for each sharp corner.
  std::vector<int> crease_ends, sharp_vertices;
  std::vector<float> crease_sharpness, vertex_sharpness;
};

/// Throws past kMaxValence, or if a crease is not an edge.
Cage prepare_cage(const Subdivision& subdivision);

}  // namespace raywright
