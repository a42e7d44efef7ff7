// Turning a world's light into what the classic methods can use.
#pragma once

#include "compile/storage.h"
#include "kernel/integrator/whitted.h"
#include "render/settings.h"

namespace raywright {

/// With `stand_ins`, each glowing shape also acts as a point light of equal power, each soft box as a sun,
/// and the rest of the environment as ambient light.
ClassicLights classic_lights(const World& world, Color ambient, bool stand_ins, Storage& storage);

inline ClassicRules classic_rules(const World& world, Color ambient, const RenderSettings& settings,
                                  Storage& storage) {
  return {classic_lights(world, ambient, !settings.raw, storage), settings.bounces, settings.raw,
          settings.method == MethodKind::kRaycast};
}

}  // namespace raywright
