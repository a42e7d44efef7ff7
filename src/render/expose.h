// Filling a film with samples.
#pragma once

#include <functional>
#include <optional>

#include "kernel/camera.h"
#include "kernel/world.h"
#include "render/film.h"
#include "render/settings.h"
#include "scene/scene.h"

namespace raywright {

/// Hears the share of the work that is done, from 0 to 1, from one thread at a time.
using ProgressSink = std::function<void(double done)>;

/// What is to be seen, and from where.
struct Shot {
  Tracing& tracing;
  View view;
  std::optional<Backdrop> backdrop;
};

/// Works in rounds, each of which samples the blocks of pixels that the rounds before left noisy. The result
/// does not depend on the number of threads.
Film expose(const Shot& shot, const RenderSettings& settings, const ProgressSink& progress = {});

}  // namespace raywright
