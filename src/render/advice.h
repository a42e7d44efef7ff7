// Telling when a method is the wrong one for a scene.
#pragma once

#include <optional>
#include <string>

#include "render/integrator.h"

namespace raywright {

/// What the picture will lack, and which method to use; nothing if all is well.
std::optional<std::string> method_advice(const RenderContext& context, const RenderSettings& settings);

}  // namespace raywright
