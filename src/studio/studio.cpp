#include "studio/studio.h"

#include "base/error.h"
#include "scene/extent.h"
#include "studio/lighting.h"
#include "studio/presets.h"

namespace raywright {
namespace {

constexpr Color kGroundColor{0.72F, 0.72F, 0.74F};
constexpr Backdrop kBackdrop{.top = {0.80F, 0.81F, 0.85F}, .bottom = {0.90F, 0.90F, 0.92F}};

/// In model sizes. The gap is far too small to see, but keeps the underside of glass off the ground's plane.
constexpr double kGroundRadius = 200;
constexpr double kGroundGap = 1e-4;

/// Turns the given axis to y. A z-up model's front, which faces -y, comes to face +z.
Transform upright(Axis up) {
  switch (up) {
    case Axis::kX: return Transform::rotation({0, 0, 1}, 90);
    case Axis::kZ: return Transform::rotation({1, 0, 0}, -90);
    default: return {};
  }
}

NodePtr make_ground(const Bounds3d& model, Color color) {
  const double size = length(model.size());
  const Vec3d middle{model.center().x, model.lower.y - kGroundGap * size, model.center().z};
  Mesh square;
  for (const Vec3d corner : {Vec3d{-1, 0, -1}, Vec3d{-1, 0, 1}, Vec3d{1, 0, 1}, Vec3d{1, 0, -1}}) {
    square.positions.push_back(middle + corner * (kGroundRadius * size));
  }
  square.corners = {0, 1, 2, 0, 2, 3};
  return std::make_shared<Node>(
      Node{.name = "ground",
           .material = std::make_shared<Material>(Material{.color = color, .catches_shadows = true}),
           .shape = std::make_shared<const Mesh>(std::move(square))});
}

Camera aim(Camera camera, const StudioOptions& options, const Transform& pose) {
  if (options.target) {
    const Vec3d target = pose.point(*options.target);
    camera.from += target - camera.to;
    camera.to = target;
  }
  // A longer lens, and not a step forwards, which could end inside the model.
  camera.fov = 2 * std::atan(std::tan(radians(camera.fov / 2)) / options.zoom) / radians(1);
  return camera;
}

}  // namespace

Scene build_studio(const Scene& model, const StudioOptions& options, double aspect) {
  const auto subject = std::make_shared<Node>(
      Node{.transform = upright(options.up.value_or(model.up)) * Transform::euler_rotation(options.rotation),
           .replaces_materials = options.material || options.color,
           .children = {model.root}});
  const Outline outline(subject);
  const Bounds3d bounds = outline.bounds();
  const double size = length(bounds.size());
  if (bounds.empty() || size == 0) throw Error("there is nothing to see: the model has no size");

  const ViewAngles view = options.view.value_or(natural_view(bounds));
  const Camera camera = aim(frame([&](Vec3d direction) { return outline.reach(direction); }, view, aspect),
                            options, subject->transform);
  subject->material = std::make_shared<Material>(
      preset_material(options.material.value_or(std::string(kDefaultPreset)), options.color, size));

  // No real floor is as white as a page, or as black.
  const Color ground =
      min(max(options.ground_color.value_or(kGroundColor), Color::all(0.03F)), Color::all(0.78F));
  Node root{.children = {subject}};
  if (options.ground && camera.from.y > bounds.lower.y) root.children.push_back(make_ground(bounds, ground));
  return {.root = std::make_shared<Node>(std::move(root)),
          .camera = camera,
          .environment = options.environment ? panorama_lights(options.environment)
                                             : studio_lights(view.azimuth, ground),
          .backdrop = options.shows_environment ? std::nullopt : std::optional(kBackdrop)};
}

}  // namespace raywright
