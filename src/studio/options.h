// What a user may ask of the studio.
#pragma once

#include "material/presets.h"
#include "scene/extent.h"
#include "scene/shatter/disassembly.h"
#include "scene/shatter/section.h"
#include "studio/finish.h"
#include "studio/framing.h"

namespace raywright {

struct PartLook {
  std::string pattern;
  Look look;

  bool operator==(const PartLook&) const = default;
};

/// In the model's own coordinates.
struct Section {
  /// Towards what is cut away, along an axis.
  Vec3d normal;
  /// On that axis; by default, the middle.
  std::optional<double> place{};

  bool operator==(const Section&) const = default;
};

/// What is changed in a model before it is staged. See model_edits.h.
struct ModelEdits {
  std::vector<PartLook> parts{};
  Finish finish{};
  std::optional<double> layer_height{};
  std::optional<Section> section{};
  /// Whether each part gets an id: for that pass, or for lines along its borders.
  bool numbers_parts = false;

  bool operator==(const ModelEdits&) const = default;
};

struct SheetView {
  ViewAngles view;
  double aspect;

  bool operator==(const SheetView&) const = default;
};

/// What is left unset, the scene or the studio chooses.
struct StudioOptions {
  std::optional<Axis> up{};
  /// In degrees, about the model's own x, then y, then z.
  Vec3d rotation{};
  /// In place of the scene's own, in the model's coordinates.
  std::optional<Camera> camera{};
  std::optional<ViewAngles> view{};
  /// If the view is one of a sheet: all of those, which have one scale.
  std::vector<SheetView> sheet{};
  Lens lens{};
  std::optional<double> f_number{};
  double zoom = 1;
  /// Where the camera stands, and the point to aim at, in the model's own coordinates.
  std::optional<Vec3d> from{}, target{};
  /// Carries the camera round what it looks at, from wherever it stands; and then moves it, in the model's
  /// own coordinates.
  ViewAngles orbit{0, 0};
  Vec3d pan{};
  /// It replaces the model's own materials.
  Look look{};
  ModelEdits edits{};
  /// In the order of their ids.
  std::vector<std::string> part_names{};
  /// One of `lighting_names`. It replaces a scene's own environment.
  std::optional<std::string> lighting{};
  /// Lights the model in place of those, and as brightly as the studio's own lights.
  std::shared_ptr<const Image<Color>> environment{};
  /// Of whatever lights the scene from afar: in degrees, anticlockwise from above.
  double environment_rotation = 0;
  /// Whether the camera sees the environment, and not a plain backdrop.
  bool shows_environment = false;
  /// Whether a model's own lights keep their strength, however bright that is.
  bool has_true_lights = false;
  bool ground = true;
  /// The ground's, as the model mirrors it and is lit by it.
  std::optional<Color> ground_color{};
  /// A ground that the camera sees.
  std::optional<Look> floor{};
  /// In pixels, which say how fine the meshes of B-reps must be.
  double picture_height = 720;

  // The job supplies these, since they take a compiled scene.

  /// For framing shapes that are not meshes.
  Outline::SurfacePoints surface_points{};
  LineProbeMaker line_probe{};
  Mesher mesher{};
};

/// If the options have one.
Scene with_given_camera(Scene scene, const StudioOptions& options);

/// Turns the given axis to y. A z-up model's front, which faces -y, comes to face +z.
Transform upright(Axis up);

/// From a scene's own coordinates to the stage's, in which y is up.
Transform pose_on_stage(const Scene& scene, const StudioOptions& options);

/// In the stage's coordinates. They lie across the model's upward axis, and start at its foot.
PrintLayers print_layers(const Scene& scene, const StudioOptions& options);

}  // namespace raywright
