// Whether guided directions pay, by what training paths bring to the picture.
#pragma once

#include "render/guide/path_log.h"

namespace raywright {

/// What one path brings, as luminance.
struct PathYield {
  /// Of its first vertex, in the coarse grid.
  uint16_t slot;
  float light = 0;
  /// The part that came by a sampled direction, and that again with each term times its gain in pdf.
  float guided = 0, rescaled = 0;
};

std::vector<PathYield> yields_of(const PathLog& log);

/// The second moment that unguided paths would have, over these paths' own, each beside the brightness around
/// it. The guide that drew them must not have learnt from them.
double gain_of_directions(std::span<const std::vector<PathYield>> batches);

}  // namespace raywright
