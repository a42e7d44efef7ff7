// The planar pieces of a surface. Shading looks at these, so that it does not depend on how each was split.
#pragma once

#include <span>
#include <vector>

#include "scene/shell.h"

namespace raywright {

struct Facet {
  /// Zero if it has no area.
  Vec3f normal;
  /// With the diagonal of its shell's box as the unit of length.
  float area = 0;
};

struct Facets {
  std::vector<Facet> list;
  /// For each triangle, an index into `list`; kNone for those that are left out.
  std::vector<uint32_t> of_triangle;
  /// The triangles of each facet in turn.
  std::vector<uint32_t> triangles;
  /// Where each facet starts in `triangles`, and then their count.
  std::vector<uint32_t> starts;

  std::span<const uint32_t> triangles_of(size_t facet) const {
    return std::span(triangles).subspan(starts[facet], starts[facet + 1] - starts[facet]);
  }
  uint32_t of_side(uint32_t side) const { return of_triangle[side / 3]; }
  const Facet& at_side(uint32_t side) const { return list[of_side(side)]; }
};

/// Gathers neighbours that lie in one plane, as far as the digits of a file can tell. A sliver, whose own
/// normal is mostly rounding error, joins the facet beside it. The surface must be oriented.
Facets find_facets(const Surface& surface, const Shells& shells);

}  // namespace raywright
