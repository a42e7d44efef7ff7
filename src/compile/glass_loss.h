// What rough glass loses between its facets, for the kernel to give back.
#pragma once

#include "material/bsdf/glass.h"

namespace raywright {

GlassLoss integrate_glass_loss(float ior, float roughness);

}  // namespace raywright
