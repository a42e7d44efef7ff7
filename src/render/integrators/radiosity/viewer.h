// Looking at a radiosity solution, through the path tracer.
#pragma once

#include "render/integrators/path.h"
#include "render/integrators/radiosity/solution.h"

namespace raywright {

/// The solution and the settings must outlive the result.
std::unique_ptr<Integrator> make_radiosity_viewer(const RenderContext& context,
                                                  const RenderSettings& settings,
                                                  const RadiositySolution& solution);

/// One thread's part of that, which never draws the patches' edges.
std::unique_ptr<IntegratorState> make_patch_tracer(TraceContext& tracing, const RenderSettings& settings,
                                                   const RadiositySolution& solution);

}  // namespace raywright
