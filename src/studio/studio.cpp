#include "studio/studio.h"

#include <fmt/core.h>

#include "base/error.h"
#include "scene/shape_nodes.h"
#include "studio/ground.h"
#include "studio/view_choice.h"

namespace raywright {
namespace {

constexpr Color kGroundColor{0.56F, 0.56F, 0.575F};

/// A scene's own camera may have another axis for up than the stage has.
Vec3d pole_of(const Camera& camera, bool own) {
  const Vec3d up = normalize(camera.up);
  return own && max_component(abs(up)) == 1 ? up : Vec3d{0, 1, 0};
}

}  // namespace

Studio::Studio(const Scene& first, StudioOptions options, double aspect, Poses poses)
    : options_(std::move(options)),
      aspect_(aspect),
      pose_(pose_on_stage(first, options_)),
      layers_(print_layers(first, options_)),
      poses_(std::move(poses)),
      first_(group_of({first.root}, pose_), options_) {
  if (options_.environment) environment_map_ = environment_map_lights(options_.environment);
}

void Studio::change(StudioOptions options, double aspect) {
  if (options.environment != options_.environment)
    environment_map_ =
        options.environment ? std::optional(environment_map_lights(options.environment)) : std::nullopt;
  const auto framing = [](const StudioOptions& own) {
    return std::tie(own.view, own.sheet, own.lens, own.shows_environment, own.environment);
  };
  if (aspect != aspect_ || framing(options) != framing(options_)) framed_.reset();
  options_ = std::move(options);
  aspect_ = aspect;
  focus_.reset();
  preset_.reset();
  ground_.reset();
  lit_from_.reset();
  metering_.reset();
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
  scene = with_given_camera(std::move(scene), options_);
  if (scene.camera) scene.camera = spanning_height(*scene.camera, aspect_);
  own_camera_ = scene.camera && !options_.view && !options_.from;
  if (!focus_) focus_ = focus_for(scene);
  scene.focus = focus_;
  scene.camera = aimed_ = aim(camera_for(scene, sight));
  if (NodePtr refined = refiner_(scene.root, pose_, aimed_, Vec2d{aspect_, 1} * options_.picture_height)) {
    // New meshes may have faces in one place, like those that they replace.
    if (std::exchange(refined_, refined) != refined) mender_ = {};
    scene.root = std::move(refined);
  }
  Node posed{.transform = pose_,
             .replaces_materials = options_.look.is_set(),
             .children = {mender_(scene, pose_, aimed_.from, focus_)}};
  if (scene.wants_studio || posed.replaces_materials) {
    if (!preset_) {
      const Material preset = preset_material(options_.look, length(all_poses().bounds().size()));
      preset_ = std::make_shared<Material>(refinished(preset, options_.edits.finish, layers_));
    }
    posed.material = preset_;
  }
  scene.root = std::make_shared<Node>(std::move(posed));
  scene.up = Axis::kY;
  scene.medium = transformed(scene.medium, pose_);
  for (Light& light : scene.lights) light = transformed(light, pose_);
  if (!metering_) metering_ = scene.wants_studio ? meter(*scene.root) : Metering{};
  light(scene);
  if (scene.wants_studio || options_.floor) add_ground(scene);
  if (scene.wants_studio && !options_.shows_environment) scene.backdrop = metering_->backdrop;
  scene.wants_studio = false;
  return scene;
}

Camera Studio::camera_for(const Scene& scene, const std::optional<CameraPath::Sight>& sight) {
  if (sight) {
    Camera camera = scene.camera.value_or(Camera{});
    camera.from = pose_.point(sight->from);
    camera.to = pose_.point(sight->to);
    camera.up = sight->top ? pose_.vector(*sight->top) : usable_up(camera.to - camera.from, {0, 1, 0});
    return with_lens(camera, options_.lens);
  }
  if (own_camera_) return with_lens(transformed(*scene.camera, upright(scene.up)), options_.lens);
  if (options_.from) {
    const Bounds3d& bounds = all_poses().bounds();
    const Vec3d from = pose_.point(*options_.from),
                to = options_.target ? pose_.point(*options_.target) : bounds.center();
    if (from == to) throw Error("--from is the very point that the camera looks at; --target gives another");
    return with_lens(camera_at(from, to, bounds, aspect_), options_.lens);
  }
  if (!framed_) framed_ = framed_camera();
  return *framed_;
}

Camera Studio::framed_camera() {
  Subject& subject = all_poses();
  ViewAngles view = natural_view(subject.bounds());
  Lens lens = options_.lens;
  const Reach reach = [&](Vec3d direction) { return subject.outline().reach(direction); };
  if (options_.view) {
    view = *options_.view;
  } else if (const std::optional<Section>& section = options_.edits.section) {
    view = facing(view, pose_.vector(section->normal));
  } else {
    // Files of machine parts have z for up.
    view = best_side(first_.model(), view, /*may_be_a_figure=*/pose_.y == Vec3d{0, 1, 0});
  }
  if (options_.shows_environment && options_.environment) {
    // A telephoto would show only a blur of the panorama's ground, with no horizon to place the model by.
    lens.fov = lens.fov.value_or(2 * kStudioFov);
    if (!options_.view) view.elevation *= 0.7;
  }
  if (options_.sheet.empty()) return frame(reach, view, aspect_, lens);
  lens.fov = lens.fov.value_or(kStudioFov);
  double height = 0;
  for (const SheetView& other : options_.sheet)
    height = std::max(height, height_at_target(frame(reach, other.view, other.aspect, lens)));
  return seeing_height(frame(reach, view, aspect_, lens), height);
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
  if (options_.f_number) camera.aperture = aperture_for(camera, *options_.f_number);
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
  Color color = options_.ground_color.value_or(kGroundColor * metering_->ground);
  if (options_.shows_environment && environment_map_) color = ground_albedo(*environment_map_);
  if (options_.floor) color = preset_material(*options_.floor, 1).real_color();
  return min(max(color, Color::all(0.03F)), Color::all(0.66F));
}

void Studio::add_ground(Scene& scene) {
  const Bounds3d& bounds = all_poses().bounds();
  const Camera& camera = *scene.camera;
  const bool looks_up = camera.height ? camera.to.y > camera.from.y : camera.from.y <= bounds.lower.y;
  // A drawing has no shadows; nor is one worth building a sheet's shapes twice for.
  const auto is_bare = [&](const SheetView& own) { return camera.height || own.view.elevation < 0; };
  under_ground_ =
      options_.ground && (looks_up || (!options_.floor && std::ranges::any_of(options_.sheet, is_bare)));
  if (!options_.ground || under_ground_) return;
  if (!ground_)
    ground_ =
        options_.floor ? floor_under(bounds, *options_.floor) : shadow_catcher_under(bounds, ground_color());
  scene.root = group_of({scene.root, ground_});
}

void Studio::light(Scene& scene) {
  if (!balance_) {
    std::vector<Light> lights = scene.photometric_lights;
    for (Light& light : lights) light = transformed(light, pose_);
    balance_ = lights.empty() ? LightBalance{} : balance_lights(lights, all_poses().bounds());
  }
  for (Light& light : scene.lights) dim(light, options_.has_true_lights ? 1 : balance_->own);
  scene.environment =
      turned(surroundings(scene), Transform::rotation({0, 1, 0}, options_.environment_rotation));
}

Environment Studio::surroundings(const Scene& scene) {
  // The lights go by the first camera, so that every frame is lit alike.
  const Frame<double> axes = camera_axes(*scene.camera);
  if (!lit_from_)
    lit_from_ = {std::atan2(-axes.x.z, axes.x.x) / radians(1),
                 std::asin(std::clamp(axes.z.y, -1.0, 1.0)) / radians(1)};

  if (environment_map_) return *environment_map_;
  if (!options_.lighting && !(scene.wants_studio && is_dark(scene.environment))) return scene.environment;

  return studio_lights(options_.lighting.value_or(std::string(kDefaultLighting)),
                       {lit_from_->azimuth, scene.wants_studio ? lit_from_->elevation : kUsualElevation},
                       ground_color(), balance_->studio * metering_->exposure);
}

}  // namespace raywright
