// How much work goes into each part of a decoupled picture.
#pragma once

#include <algorithm>

#include "render/settings.h"

namespace raywright {

struct DecoupledEffort {
  /// Pixels from one point of the grid to the next: 1 or 2.
  int stride;
  /// Paths for each point at first.
  int samples;
  /// Those that the noisy points then get, as a mean over all points.
  float more_samples;
  /// Paths for each tile of plain backdrop.
  int backdrop_samples;
  /// At most 4.
  int smoothing_passes;
  /// Camera rays for a pixel's worth of the strongest edges: a power of two, from 4 to 64.
  int edge_samples;
  /// Whether faint detail is spared in smoothing, and what is thinner than a pixel is lit by paths of its
  /// own.
  bool is_thorough;

  static DecoupledEffort of(const RenderSettings& settings) {
    constexpr size_t kSmallPicture = 300'000;
    if (!settings.decoupled->draft) {
      return {.stride = 1,
              .samples = 4,
              .more_samples = settings.decoupled->neighbours() > 0 ? 1.5F : 6,
              .backdrop_samples = 64,
              .smoothing_passes = 4,
              .edge_samples = 64,
              .is_thorough = true};
    }
    // File managers ask for thumbnails past 256 pixels for displays with twice the pixels each way. Those get
    // a point for each four, and more paths where fillets and hollows then need them.
    const bool is_dense = settings.decoupled->is_thumbnail && settings.size.width > 256;
    // Reflections and hard shadows need a point in every pixel.
    const bool large = (is_dense || settings.size.area() > kSmallPicture) && !settings.decoupled->is_forced;
    return {.stride = large ? 2 : 1,
            .samples = large && settings.decoupled->neighbours() > 0 ? 2 : 4,
            .more_samples = is_dense ? 2.0F : 0,
            .backdrop_samples = 16,
            .smoothing_passes = large ? 3 : 4,
            .edge_samples = 8,
            .is_thorough = false};
  }
};

}  // namespace raywright
