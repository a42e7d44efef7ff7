// What all the faces of a body are meshed from.
#pragma once

#include "scene/brep/domain.h"
#include "scene/brep/polyline.h"

namespace raywright::brep {

struct MeshContext {
  const Body& body;
  Tolerance tolerance;
  /// For each edge, and for each surface.
  std::vector<Polyline> polylines;
  std::vector<SurfaceSamples> samples;
  /// Each face numbers its new vertices from here, past those of the edges.
  uint32_t first_own_vertex;
};

}  // namespace raywright::brep
