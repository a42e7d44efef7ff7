// Telling the edges and flat faces that a shape really has from those that only stand for a curve.
#pragma once

#include <vector>

#include "scene/facets.h"

namespace raywright {

struct Creases {
  /// For each side, 1 if shading carries on across it, to its mate.
  std::vector<uint8_t> smooth_sides;
  /// For each facet, 1 if it is a flat face of the shape.
  std::vector<uint8_t> flat_facets;
};

/// Edges sharper than `crease_angle`, in degrees, are creases. So are gentler ones that are no step of a
/// curve: between flat faces, or where a curve meets another surface without being tangent to it. A free-form
/// shell, which is curved nearly all over as scans and sculptures are, stays smooth well past the angle.
Creases find_creases(const Surface& surface, const Shells& shells, const Facets& facets, double crease_angle);

}  // namespace raywright
