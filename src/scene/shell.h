// The connected pieces of a surface, and which of them lie inside which.
#pragma once

#include <vector>

#include "scene/surface.h"

namespace raywright {

struct Shell {
  Bounds3d bounds;
  /// Negative if it faces inwards. It means nothing unless the shell is closed.
  double volume = 0;
  bool closed = true;
  /// Whether the file wound all its triangles the same way.
  bool consistent = true;
  /// Whether every triangle has a copy, as in a wall between two solids.
  bool doubled = true;
};

struct Shells {
  std::vector<Shell> list;
  /// For each triangle, an index into `list`; kNone for those that are left out.
  std::vector<uint32_t> of_triangle;
};

/// A closed shell, and the smallest closed shell that it lies wholly within, or kNone.
struct Nesting {
  uint32_t shell, container;
};

/// All closed shells, each after its container. Shells that only overlap or touch do not contain each other.
std::vector<Nesting> nest_shells(const Surface& surface, const Shells& shells);

}  // namespace raywright
