// What a pass holds for a surface, whichever method found it.
#pragma once

#include "kernel/integrator/sample.h"
#include "kernel/vertex.h"
#include "render/settings.h"

namespace raywright {

Sample read_pass(const RenderSettings& settings, const Vertex& vertex, Vec3f eye);

}  // namespace raywright
