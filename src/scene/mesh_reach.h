// How far a mesh reaches, asked for many directions.
#pragma once

#include "scene/mesh.h"

namespace raywright {

/// It counts only the positions of faces that have an area: files often hold others, and facets of zeros. The
/// mesh must outlive this.
class MeshReach {
 public:
  explicit MeshReach(const Mesh& mesh);

  Bounds3d bounds() const;
  /// The greatest dot product of the direction with a position, or `floor` if that is greater.
  double along(Vec3d direction, double floor) const;

 private:
  double of_block(size_t block, Vec3d direction) const;

  const std::vector<Vec3d>& positions_;
  std::vector<uint8_t> used_;
  /// Around each block of positions. Those of a block mostly lie close together, so few blocks are searched.
  std::vector<Bounds3d> boxes_;
};

}  // namespace raywright
