#include "studio/studio.h"

#include "base/error.h"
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
           .material = std::make_shared<Material>(Material{{.color = color, .catches_shadows = true}}),
           .shape = std::make_shared<const Mesh>(std::move(square))});
}

Camera aim(Camera camera, const StudioOptions& options, const Transform& pose) {
  if (options.target) {
    const Vec3d target = pose.point(*options.target);
    camera.from += target - camera.to;
    camera.to = target;
  }
  // A longer lens, and not a step forwards, which could end inside the model.
  if (camera.height) *camera.height /= options.zoom;
  camera.fov = 2 * std::atan(std::tan(radians(camera.fov / 2)) / options.zoom) / radians(1);
  return camera;
}

/// Measures the subject only when asked: a scene with its own camera may be large, and need never be.
class Subject {
 public:
  Subject(NodePtr node, const StudioOptions& options)
      : node_(std::move(node)), outline_(node_, options.surface_points) {}

  const Bounds3d& bounds() {
    if (bounds_.empty()) bounds_ = outline_.bounds();
    if (bounds_.empty() || bounds_.size() == Vec3d{})
      throw Error("there is nothing to see: no shape has any size");
    return bounds_;
  }

  Camera framed(std::optional<ViewAngles> view, double aspect) {
    ViewAngles natural = natural_view(bounds());
    if (!view) natural = livelier_side(*node_, natural);
    return frame([&](Vec3d direction) { return outline_.reach(direction); }, view.value_or(natural), aspect);
  }

 private:
  NodePtr node_;
  Outline outline_;
  Bounds3d bounds_;
};

void build_studio(Scene& scene, const Bounds3d& bounds, const StudioOptions& options) {
  // No real floor is as white as a page, or as black.
  const Color ground =
      min(max(options.ground_color.value_or(kGroundColor), Color::all(0.03F)), Color::all(0.78F));
  if (options.ground && scene.camera->from.y > bounds.lower.y) {
    scene.root = std::make_shared<Node>(Node{.children = {scene.root, make_ground(bounds, ground)}});
  }
  // The lights turn with the camera, so that every view is lit alike.
  const Vec3d right = camera_axes(*scene.camera).x;
  if (is_dark(scene.environment))
    scene.environment = studio_lights(std::atan2(-right.z, right.x) / radians(1), ground);
  if (!options.shows_environment) scene.backdrop = kBackdrop;
}

}  // namespace

Scene stage(Scene scene, const StudioOptions& options, double aspect) {
  const Transform pose = upright(options.up.value_or(scene.up)) * Transform::euler_rotation(options.rotation);
  const auto posed = std::make_shared<Node>(Node{
      .transform = pose, .replaces_materials = options.material || options.color, .children = {scene.root}});
  scene.root = posed;
  if (scene.camera) {
    const Transform turn = upright(scene.up);
    for (Vec3d* vector : {&scene.camera->from, &scene.camera->to, &scene.camera->up})
      *vector = turn.vector(*vector);
  }
  scene.up = Axis::kY;
  for (Light& light : scene.lights) light = transformed(light, pose);

  Subject subject(posed, options);
  if (!scene.camera || options.view) scene.camera = subject.framed(options.view, aspect);
  scene.camera = aim(*scene.camera, options, pose);
  if (scene.wants_studio || posed->replaces_materials) {
    const std::string preset = options.material.value_or(std::string(kDefaultPreset));
    posed->material =
        std::make_shared<Material>(preset_material(preset, options.color, length(subject.bounds().size())));
  }
  if (options.environment) scene.environment = panorama_lights(options.environment);
  if (scene.wants_studio) build_studio(scene, subject.bounds(), options);
  scene.wants_studio = false;
  return scene;
}

}  // namespace raywright
