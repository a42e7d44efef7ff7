// Getting a scene ready for its picture. A model gets a photographer's studio built around it.
#pragma once

#include <optional>
#include <string>

#include "scene/extent.h"
#include "scene/scene.h"
#include "studio/framing.h"

namespace raywright {

/// What is left unset, the scene or the studio chooses.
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
  /// For framing shapes that are not meshes.
  Outline::SurfacePoints surface_points{};
};

/// The scene with y up and with a camera, for a picture of the given width over height. If it wants a studio,
/// it is also stood on a ground and lit.
Scene stage(Scene scene, const StudioOptions& options, double aspect);

}  // namespace raywright
