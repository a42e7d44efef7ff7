// Paths of their own for the samples that a light field knows nothing of: thin faces, and ground under a rim.
#pragma once

#include "render/decoupled/light_field.h"

namespace raywright {

/// The square between the middles of four pixels, and its run in a list of samples.
struct Cell {
  /// The first of those pixels.
  Pixel pixel;
  size_t first;
  int count;
};

/// Mends the stray readings of one tile's cells. The spots are the scout's last, from those rays.
void light_strays(Scout& scout, std::span<const Cell> cells, std::span<const Ray> rays,
                  std::span<const Spot> spots, std::span<LightField::Reading> readings, uint32_t seed);

}  // namespace raywright
