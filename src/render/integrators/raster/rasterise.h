// The methods that draw triangles and cast no rays: zbuffer, scanline and wireframe.
#pragma once

#include "render/integrator.h"
#include "render/integrators/raster/draw_list.h"

namespace raywright {

/// Edges are no smoother for more than this many samples a pixel, so no more are taken.
inline constexpr int kMostRasterSamples = 256;

/// The list must have been made with the same settings. The result does not depend on the number of threads.
Film rasterise(const DrawList& list, const RenderSettings& settings, const ProgressSink& progress = {});

}  // namespace raywright
