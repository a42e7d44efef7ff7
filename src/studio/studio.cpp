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

NodePtr placed(NodePtr subject, const Transform& pose) {
  return std::make_shared<Node>(Node{.transform = pose, .children = {std::move(subject)}});
}

}  // namespace

Transform pose_on_stage(const Scene& scene, const StudioOptions& options) {
  return upright(options.up.value_or(scene.up)) * Transform::euler_rotation(options.rotation);
}

Stage::Stage(const Scene& first, StudioOptions options, double aspect, Poses poses)
    : options_(std::move(options)),
      aspect_(aspect),
      pose_(pose_on_stage(first, options_)),
      poses_(std::move(poses)),
      first_(placed(first.root, pose_), options_) {
  if (options_.environment) panorama_ = panorama_lights(options_.environment);
}

const Bounds3d& Stage::Subject::bounds() {
  if (known_bounds.empty()) known_bounds = outline.bounds();
  if (known_bounds.empty() || known_bounds.size() == Vec3d{})
    throw Error("there is nothing to see: no shape has any size");
  return known_bounds;
}

Stage::Subject& Stage::all_poses() {
  if (!poses_) return first_;
  if (!all_poses_) all_poses_.emplace(placed(poses_(), pose_), options_);
  return *all_poses_;
}

Scene Stage::operator()(Scene scene, const std::optional<CameraPath::Sight>& sight) {
  Node posed{.transform = pose_,
             .replaces_materials = options_.material || options_.color,
             .children = {scene.root}};
  if (scene.wants_studio || posed.replaces_materials) {
    const std::string name = options_.material.value_or(std::string(kDefaultPreset));
    if (!preset_)
      preset_ = std::make_shared<Material>(
          preset_material(name, options_.color, length(all_poses().bounds().size())));
    posed.material = preset_;
  }
  scene.root = std::make_shared<Node>(std::move(posed));
  scene.camera = aim(camera_for(scene, sight), options_, pose_);
  scene.up = Axis::kY;
  for (Light& light : scene.lights) light = transformed(light, pose_);
  if (panorama_) scene.environment = *panorama_;
  if (scene.wants_studio) build_studio(scene);
  scene.wants_studio = false;
  return scene;
}

Camera Stage::camera_for(const Scene& scene, const std::optional<CameraPath::Sight>& sight) {
  if (sight) {
    Camera camera = scene.camera.value_or(Camera{});
    camera.from = pose_.point(sight->from);
    camera.to = pose_.point(sight->to);
    camera.up = usable_up(camera.to - camera.from, {0, 1, 0});
    return camera;
  }
  if (scene.camera && !options_.view) return transformed(*scene.camera, upright(scene.up));
  if (!framed_) {
    Subject& subject = all_poses();
    const ViewAngles natural = natural_view(subject.bounds());
    framed_ = frame([&](Vec3d direction) { return subject.outline.reach(direction); },
                    options_.view ? *options_.view : livelier_side(*first_.node, natural), aspect_);
  }
  return *framed_;
}

void Stage::build_studio(Scene& scene) {
  const Bounds3d& bounds = all_poses().bounds();
  // No real floor is as white as a page, or as black.
  const Color ground =
      min(max(options_.ground_color.value_or(kGroundColor), Color::all(0.03F)), Color::all(0.78F));
  if (options_.ground && scene.camera->from.y > bounds.lower.y) {
    if (!ground_) ground_ = make_ground(bounds, ground);
    scene.root = std::make_shared<Node>(Node{.children = {scene.root, ground_}});
  }
  // The lights go by the first camera, so that every view is lit alike.
  const Vec3d right = camera_axes(*scene.camera).x;
  if (!light_azimuth_) light_azimuth_ = std::atan2(-right.z, right.x) / radians(1);
  if (is_dark(scene.environment)) scene.environment = studio_lights(*light_azimuth_, ground);
  if (!options_.shows_environment) scene.backdrop = kBackdrop;
}

}  // namespace raywright
