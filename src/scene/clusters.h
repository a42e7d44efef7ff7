// Gathering things that lie together, and leaving out the empty space between them.
#pragma once

#include <span>

#include "scene/mesh.h"

namespace raywright {

struct Cluster {
  Bounds3d box;
  /// Indices of the boxes that it holds.
  std::vector<uint32_t> members;
};

/// Divides the boxes wherever a plane along two axes passes between them. So no two clusters overlap.
std::vector<Cluster> separate(std::span<const Bounds3d> boxes);

/// Solids whose union is the closed mesh: each of its shells, but a whole cluster of them where that has a
/// cavity. They have no doubled faces, and no walls within.
std::vector<MeshPtr> solids_of(const MeshPtr& mesh);

}  // namespace raywright
