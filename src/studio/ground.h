// What a model stands on. Each lies just under the box, with y up.
#pragma once

#include "material/presets.h"
#include "scene/scene.h"

namespace raywright {

/// The camera sees only the shadow on it. The model mirrors it, and is lit by it, in that colour.
NodePtr shadow_catcher_under(const Bounds3d& model, Color color);

NodePtr floor_under(const Bounds3d& model, const Look& look);

}  // namespace raywright
