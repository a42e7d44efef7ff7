// What shows where a camera ray meets no subject.
#pragma once

#include "kernel/world.h"
#include "render/settings.h"
#include "scene/scene.h"

namespace raywright {

/// What is behind a pixel, along one of its rays.
RW_KERNEL Color background_of(const World& world, const std::optional<Backdrop>& backdrop,
                              const RenderSettings& settings, int row, Vec3f direction) {
  if (settings.pass != Pass::kPicture) return {};
  if (!backdrop) return world.environment.along(direction).radiance + world.suns.along(direction, kInfinity);
  return mix(backdrop->top, backdrop->bottom,
             (static_cast<float>(row) + 0.5F) / static_cast<float>(settings.size.height));
}

}  // namespace raywright
