// Building a photographer's studio around a model.
#pragma once

#include <optional>
#include <string>

#include "scene/scene.h"
#include "studio/framing.h"

namespace raywright {

/// What is left unset, the studio chooses.
struct StudioOptions {
  std::optional<Axis> up{};
  /// In degrees, about the model's own x, then y, then z.
  Vec3d rotation{};
  std::optional<ViewAngles> view{};
  double zoom = 1;
  /// The point to aim at, in the model's own coordinates.
  std::optional<Vec3d> target{};
  /// A preset's name. Like `color`, it replaces the model's own materials.
  std::optional<std::string> material{};
  std::optional<Color> color{};
  /// Lights the model in place of the studio's own lights, and as brightly.
  std::shared_ptr<const Image<Color>> environment{};
  /// Whether the camera sees the environment, and not a plain backdrop.
  bool shows_environment = false;
  bool ground = true;
  /// The ground's, as the model mirrors it and is lit by it.
  std::optional<Color> ground_color{};
};

/// The model upright with y up, on a ground, lit and framed for a picture of the given width over height.
Scene build_studio(const Scene& model, const StudioOptions& options, double aspect);

}  // namespace raywright
