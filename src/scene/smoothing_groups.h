// Normals from a file's smoothing groups.
#pragma once

#include "scene/mesh.h"

namespace raywright {

/// It lasts until the next.
struct SmoothingRun {
  size_t first_face;
  /// 0 for flat faces.
  uint32_t group;
};

/// Gives normals to the corners that have zero or none, from the first run on. The faces of a group are
/// smooth where they share a vertex, at any angle. The mesh's normals must have indices, if it has any.
void apply_smoothing_groups(std::span<const SmoothingRun> runs, Mesh& mesh);

}  // namespace raywright
