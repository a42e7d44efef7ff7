#include "studio/studio.h"

#include <fmt/core.h>

#include "base/error.h"
#include "scene/shape_nodes.h"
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

/// A scene's own camera may have another axis for up than the stage has.
Vec3d pole_of(const Camera& camera, bool own) {
  const Vec3d up = normalize(camera.up);
  return own && max_component(abs(up)) == 1 ? up : Vec3d{0, 1, 0};
}

}  // namespace

Transform pose_on_stage(const Scene& scene, const StudioOptions& options) {
  return upright(options.up.value_or(scene.up)) * Transform::euler_rotation(options.rotation);
}

Studio::Studio(const Scene& first, StudioOptions options, double aspect, Poses poses)
    : options_(std::move(options)),
      aspect_(aspect),
      pose_(pose_on_stage(first, options_)),
      poses_(std::move(poses)),
      first_(group_of({first.root}, pose_), options_) {
  if (options_.environment) environment_map_ = environment_map_lights(options_.environment);
}

void Studio::change(StudioOptions options, double aspect) {
  if (options.environment != options_.environment)
    environment_map_ =
        options.environment ? std::optional(environment_map_lights(options.environment)) : std::nullopt;
  if (aspect != aspect_ || options.view != options_.view) framed_.reset();
  options_ = std::move(options);
  aspect_ = aspect;
  preset_.reset();
  ground_.reset();
  light_azimuth_.reset();
}

const NodePtr& Studio::Subject::model() {
  if (!split) split = split_off_strays(whole);
  return split->model;
}

Outline& Studio::Subject::outline() {
  if (!known_outline) known_outline.emplace(model(), surface_points);
  return *known_outline;
}

const Bounds3d& Studio::Subject::bounds() {
  if (known_bounds.empty()) known_bounds = outline().bounds();
  if (known_bounds.empty() || known_bounds.size() == Vec3d{})
    throw Error("there is nothing to see: no shape has any size");
  return known_bounds;
}

Studio::Subject& Studio::all_poses() {
  if (!poses_) return first_;
  if (!all_poses_) all_poses_.emplace(group_of({poses_()}, pose_), options_);
  return *all_poses_;
}

Scene Studio::operator()(Scene scene, const std::optional<CameraPath::Sight>& sight) {
  if (scene.camera) scene.camera = spanning_height(*scene.camera, aspect_);
  own_camera_ = scene.camera && !options_.view;
  if (!focus_) focus_ = focus_for(scene);
  scene.focus = focus_;
  scene.camera = aimed_ = aim(camera_for(scene, sight));
  if (NodePtr refined = refiner_(scene.root, pose_, aimed_, Vec2d{aspect_, 1} * options_.picture_height)) {
    // New meshes may have faces in one place, like those that they replace.
    if (std::exchange(refined_, refined) != refined) mender_ = {};
    scene.root = std::move(refined);
  }
  Node posed{.transform = pose_,
             .replaces_materials = options_.material || options_.color,
             .children = {mender_(scene, pose_, aimed_.from, focus_)}};
  if (scene.wants_studio || posed.replaces_materials) {
    const std::string name = options_.material.value_or(std::string(kDefaultPreset));
    if (!preset_)
      preset_ = std::make_shared<Material>(
          preset_material(name, options_.color, length(all_poses().bounds().size())));
    posed.material = preset_;
  }
  scene.root = std::make_shared<Node>(std::move(posed));
  scene.up = Axis::kY;
  scene.medium = transformed(scene.medium, pose_);
  for (Light& light : scene.lights) light = transformed(light, pose_);
  light(scene);
  if (scene.wants_studio) add_ground(scene);
  if (scene.wants_studio && !options_.shows_environment) scene.backdrop = kBackdrop;
  scene.wants_studio = false;
  return scene;
}

Camera Studio::camera_for(const Scene& scene, const std::optional<CameraPath::Sight>& sight) {
  if (sight) {
    Camera camera = scene.camera.value_or(Camera{});
    camera.from = pose_.point(sight->from);
    camera.to = pose_.point(sight->to);
    camera.up = sight->top ? pose_.vector(*sight->top) : usable_up(camera.to - camera.from, {0, 1, 0});
    return camera;
  }
  if (own_camera_) return transformed(*scene.camera, upright(scene.up));
  if (!framed_) {
    Subject& subject = all_poses();
    const ViewAngles natural = natural_view(subject.bounds());
    framed_ = frame([&](Vec3d direction) { return subject.outline().reach(direction); },
                    options_.view ? *options_.view : livelier_side(*first_.model(), natural), aspect_);
  }
  return *framed_;
}

std::optional<Focus> Studio::focus_for(const Scene& first) {
  if (!own_camera_) {
    const Bounds3d& bounds = all_poses().bounds();
    return Focus{bounds.center(), length(bounds.size()) / 2};
  }
  // With a narrow view, the subject may be far beyond the camera's target, and small.
  const Camera camera = transformed(*first.camera, upright(first.up));
  if (camera.height || camera.fov < 1) return std::nullopt;
  return Focus{camera.to, length(camera.to - camera.from)};
}

std::optional<std::string> Studio::framing_warning(Size picture) {
  if (!framed_ || options_.target) return std::nullopt;
  Subject& subject = all_poses();
  if (is_too_sparse_to_see(*subject.model(), subject.bounds(), std::min(picture.width, picture.height))) {
    return "its parts are so small, or so far apart, that they hardly show; --object picks one, and --target "
           "and --zoom look closer";
  }
  if (!subject.split->strays) return std::nullopt;
  const Bounds3d& model = subject.bounds();
  const Bounds3d strays = BoundsCache().of(*subject.split->strays);
  if (strays.empty() || strays.reach_from(model.center()) < length(model.size())) return std::nullopt;
  const Bounds3d own = pose_.inverse().bounds(strays);
  return fmt::format(
      "the picture is framed without some stray geometry far from the rest, within ({:.4g}, {:.4g}, "
      "{:.4g}) to ({:.4g}, {:.4g}, {:.4g})",
      own.lower.x, own.lower.y, own.lower.z, own.upper.x, own.upper.y, own.upper.z);
}

std::optional<std::string> Studio::lighting_warning() const {
  if (!balance_ || balance_->own == 1 || options_.has_true_lights) return std::nullopt;
  return fmt::format(
      "its lights would wash the picture out, so they have {:.2g} of their strength; --raw leaves it whole",
      balance_->own);
}

Camera Studio::aim(Camera camera) {
  if (options_.target) {
    const Vec3d target = pose_.point(*options_.target);
    camera.from += target - camera.to;
    camera.to = target;
  }
  before_orbit_ = camera;
  if (options_.orbit != ViewAngles{0, 0}) {
    const double hand = camera.is_mirrored ? -1 : 1;
    camera = transformed(
        camera, Transform::translation(pivot()) *
                    Transform::rotation(pole_of(camera, own_camera_), hand * options_.orbit.azimuth) *
                    Transform::rotation(camera_axes(camera).x, -hand * options_.orbit.elevation) *
                    Transform::translation(-pivot()));
  }
  camera.from += pose_.vector(options_.pan);
  camera.to += pose_.vector(options_.pan);
  // A longer lens, and not a step forwards, which could end inside the model.
  return zoomed(camera, options_.zoom);
}

/// Some files give a camera only a direction, and its target lies in thin air. Such a one goes round the
/// point of its line of sight that is nearest to the subject's middle.
Vec3d Studio::pivot() {
  const Camera& camera = before_orbit_;
  if (!own_camera_ || options_.target) return camera.to;
  if (!rough_bounds_) rough_bounds_ = BoundsCache().of(*first_.model());
  const Vec3d ahead = -camera_axes(camera).z;
  const double distance = dot(rough_bounds_->center() - camera.from, ahead);
  const bool is_inside = !overlap(*rough_bounds_, {camera.to, camera.to}).empty();
  return !is_inside && distance > 0 && std::isfinite(distance) ? camera.from + ahead * distance : camera.to;
}

OrbitFrame Studio::orbit_frame() {
  const Frame<double> axes = camera_axes(aimed_);
  const double distance = length(pivot() - before_orbit_.from);
  const double height = before_orbit_.height.value_or(view_height(before_orbit_) * distance);
  const double rise = dot(camera_axes(before_orbit_).z, pole_of(before_orbit_, own_camera_));
  return {.right = pose_.transposed(axes.x) * height,
          .up = pose_.transposed(axes.y) * height,
          .elevation = std::asin(std::clamp(rise, -1.0, 1.0)) / radians(1),
          .under_ground = under_ground_};
}

/// No real floor is as white as a page, or as black.
Color Studio::ground_color() const {
  return min(max(options_.ground_color.value_or(kGroundColor), Color::all(0.03F)), Color::all(0.78F));
}

void Studio::add_ground(Scene& scene) {
  const Bounds3d& bounds = all_poses().bounds();
  under_ground_ = options_.ground && scene.camera->from.y <= bounds.lower.y;
  if (!options_.ground || under_ground_) return;
  if (!ground_) ground_ = make_ground(bounds, ground_color());
  scene.root = group_of({scene.root, ground_});
}

void Studio::light(Scene& scene) {
  // The lights go by the first camera, so that every view is lit alike.
  const Vec3d right = camera_axes(*scene.camera).x;
  if (!light_azimuth_) light_azimuth_ = std::atan2(-right.z, right.x) / radians(1);
  if (!balance_) {
    std::vector<Light> lights = scene.photometric_lights;
    for (Light& light : lights) light = transformed(light, pose_);
    balance_ = lights.empty() ? LightBalance{} : balance_lights(lights, all_poses().bounds());
  }
  for (Light& light : scene.lights) dim(light, options_.has_true_lights ? 1 : balance_->own);
  if (environment_map_) {
    scene.environment = *environment_map_;
  } else if (options_.lighting || (scene.wants_studio && is_dark(scene.environment))) {
    const std::string name = options_.lighting.value_or(std::string(kDefaultLighting));
    scene.environment = studio_lights(name, *light_azimuth_, ground_color(), balance_->studio);
  }
}

}  // namespace raywright
