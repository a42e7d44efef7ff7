// Filling a film with samples.
#pragma once

#include "render/method.h"

namespace raywright {

/// What is behind a pixel, along one of its rays.
Color background_of(const World& world, const std::optional<Backdrop>& backdrop,
                    const RenderSettings& settings, int row, Vec3f direction);

/// For every method but radiosity and those that rasterise.
std::unique_ptr<Method> make_method(const Shot& shot, const RenderSettings& settings);

/// Works in rounds, each of which samples the blocks of pixels that the rounds before left noisy. The result
/// does not depend on the number of threads.
Film expose(const Shot& shot, Method& method, const RenderSettings& settings,
            const ProgressSink& progress = {});

}  // namespace raywright
