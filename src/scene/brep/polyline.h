// An edge as chords. Both of its faces take the same ones, so no gap opens between them.
#pragma once

#include "scene/brep/body.h"
#include "scene/brep/tolerance.h"

namespace raywright::brep {

struct PolylinePoint {
  Vec3d position;
  double t;
  /// The curve's point halfway to the next.
  Vec3d middle{};
  /// Among those of the whole mesh.
  uint32_t vertex = kNone;
};

using Polyline = std::vector<PolylinePoint>;

/// With at least `fewest` chords, unless the edge has no length. Only the ends have their vertices.
Polyline polyline_of(const Body& body, const Edge& edge, const Tolerance& tolerance, int fewest);

}  // namespace raywright::brep
