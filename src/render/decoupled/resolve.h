// From the light at a grid's points to a picture with smooth edges.
#pragma once

#include "render/decoupled/shading_cache.h"
#include "render/postprocess.h"

namespace raywright {

/// The field is the context's own, and the lighting is what it has settled on.
Picture resolve(const RenderContext& context, const ShadingCache& cache, const LightEstimates& lighting,
                const RenderSettings& settings);

}  // namespace raywright
