// Learning a guide before the render, from paths that are traced for that alone.
#pragma once

#include "render/guide/tables.h"
#include "render/integrator.h"

namespace raywright {

/// Empty where it would not repay the time. It does not depend on the number of threads.
LearntGuide learn_guide(const RenderContext& context, const RenderSettings& settings);

}  // namespace raywright
