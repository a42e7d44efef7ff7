// From the light at a grid's points to a picture with smooth edges.
#pragma once

#include "render/decoupled/light_field.h"
#include "render/postprocess.h"

namespace raywright {

/// The field is the shot's own, and the lighting is what it has settled on.
Picture paint(const Shot& shot, const LightField& field, const Lighting& lighting,
              const RenderSettings& settings);

}  // namespace raywright
