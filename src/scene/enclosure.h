// Telling from sums, with no look at how they join, whether some faces enclose a space.
#pragma once

#include "scene/mesh.h"

namespace raywright {

struct Enclosure {
  Vec3d area_vector;
  double area = 0;
  /// Negative if they face inwards.
  double volume = 0;

  void add(const Mesh& mesh, size_t face) {
    const Vec3d own = mesh.area_vector_of(face);
    area_vector += own;
    area += length(own);
    volume +=
        dot(own, mesh.positions[mesh.corners[mesh.face_start(face)]] - mesh.positions[mesh.corners[0]]) / 3;
  }

  /// Closes what faces downwards on the whole with a level face through a point, given from the mesh's first
  /// corner.
  void add_floor(Vec3d point, Vec3d up) {
    const Vec3d own = up * std::max(-dot(area_vector, up), 0.0);
    area_vector += own;
    volume += dot(own, point) / 3;
  }

  /// But for small holes. Faces that are all doubled enclose nothing.
  bool is_closed() const {
    constexpr double kLargestHole = 0.02, kLeastFullness = 1e-6;
    const double hole = length(area_vector);
    return hole < kLargestHole * area &&
           std::abs(volume) > (hole + kLeastFullness * area) * std::sqrt(area) / 3;
  }
};

}  // namespace raywright
