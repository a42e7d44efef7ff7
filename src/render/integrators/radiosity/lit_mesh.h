// A radiosity solution as a mesh, for other programs to show.
#pragma once

#include "render/integrators/radiosity/solution.h"
#include "scene/mesh.h"

namespace raywright {

/// The patches in the scene's coordinates, with the radiance of each corner as its colour.
Mesh radiosity_mesh(TraceContext& tracing, const RenderSettings& settings, const RadiositySolution& solution);

}  // namespace raywright
