// What shows where a camera ray meets no subject.
#pragma once

#include "kernel/world.h"
#include "render/film.h"
#include "render/settings.h"
#include "scene/scene.h"

namespace raywright {

/// What is behind a pixel, along one of its rays.
RW_KERNEL Color background_of(const World& world, const std::optional<Backdrop>& backdrop,
                              const RenderSettings& settings, int row, Vec3f direction) {
  if (settings.pass != Pass::kPicture) return {};
  if (!backdrop) return world.environment.along(direction).radiance + world.suns.along(direction, kInfinity);
  return backdrop->at(row, settings.size.height);
}

/// Of the samples of one pixel, in that row. `direction_of(i)` is asked only for those that see past the
/// subject.
template <typename DirectionOf>
RW_KERNEL FilmPixel sum_of_samples(const World& world, const std::optional<Backdrop>& backdrop,
                                   const RenderSettings& settings, int row, std::span<const Sample> samples,
                                   const DirectionOf& direction_of) {
  FilmPixel sum;
  for (uint32_t i = 0; i < samples.size(); ++i) {
    const bool covered = samples[i].seen == Sample::Seen::kSubject;
    sum.add(samples[i], covered ? Color{} : background_of(world, backdrop, settings, row, direction_of(i)),
            settings.exposure);
  }
  return sum;
}

}  // namespace raywright
