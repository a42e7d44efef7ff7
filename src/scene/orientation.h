// Mending the winding of a surface.
#pragma once

#include <vector>

#include "scene/shell.h"

namespace raywright {

struct Orientation {
  /// As they are once mended.
  Shells shells;
  /// For each triangle, 1 if it was reversed.
  std::vector<uint8_t> reversed;
};

/// Winds each open sheet as most of its area is, and each closed shell to face outwards. A shell inside a
/// solid is a cavity and faces inwards, unless the file wound both without fault and alike: then it is a part
/// of its own. A copy is wound like its original.
Orientation orient(Surface& surface);

}  // namespace raywright
