// What becomes of light at a clear boundary, over all its facets.
#pragma once

#include "material/bsdf/facets.h"

namespace raywright {

/// What rough glass loses between its facets, for the kernel to give back.
FacetTable integrate_glass_loss(float ior, float roughness);

/// From outside, what gets through a coat of this optical depth. From inside, what comes back to its bottom.
FacetTable integrate_coat(float ior, const FacetsOf<float>& facets, float depth);

}  // namespace raywright
