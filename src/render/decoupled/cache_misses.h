// Paths of their own for the samples that a shading cache knows nothing of: thin faces, and ground under a
// rim.
#pragma once

#include "render/decoupled/shading_cache.h"

namespace raywright {

/// The square between the middles of four pixels, and its run in a list of samples.
struct Cell {
  /// The first of those pixels.
  Pixel pixel;
  size_t first;
  int count;
};

/// Mends the stray lookups of one tile's cells. The samples are the tracer's last, from those rays.
void trace_cache_misses(CameraTracer& tracer, std::span<const Cell> cells, std::span<const Ray> rays,
                        std::span<const VisibilitySample> samples, std::span<ShadingCache::Lookup> lookups,
                        uint32_t seed);

}  // namespace raywright
