#include "job/still.h"

#include "job/finish.h"
#include "job/survey.h"
#include "render/advice.h"
#include "render/expose.h"

namespace raywright {
namespace {

bool is_unlit(const Scene& scene, const World& world, MethodKind method) {
  const auto glows = [](const WorldMaterial& material) { return material.emission != Color{}; };
  return is_dark(scene.environment) && scene.lights.empty() && std::ranges::none_of(world.materials, glows) &&
         (scene.ambient == Color{} || !is_classic(method));
}

/// Guides are noisy where chance decides which surface they are taken from.
bool has_clean_guides(const Scene& scene, const World& world) {
  const auto by_chance = [](const WorldMaterial& material) {
    return material.refracts() || material.transmission > 0 || material.uses_alpha;
  };
  return scene.camera->aperture == 0 && std::ranges::none_of(world.materials, by_chance);
}

/// Under the physical methods a course scene's ambient light comes from a sky that the camera does not see.
void light_with_ambient_sky(Scene& scene) {
  if (!is_dark(scene.environment)) return;
  scene.environment = Room::plain(scene.ambient);
  scene.backdrop = Backdrop{};
}

}  // namespace

Input::Input(const Request& request) : studio(request.studio) {
  LoadOptions load = request.load;
  load.on_read = [&](const std::filesystem::path& path) { files.push_back(path); };
  if (request.environment) {
    files.push_back(*request.environment);
    studio.environment = std::make_shared<const Image<Color>>(read_radiance_image(*request.environment));
  }
  studio.shows_environment = request.background.kind == Background::Kind::kEnvironment;
  if (request.background.kind == Background::Kind::kColor) studio.ground_color = request.background.color;
  studio.surface_points = surface_points;
  scenes = load_scenes(request.input, load);
}

bool Input::reads(const std::filesystem::path& path) const {
  std::error_code absent;
  return std::ranges::any_of(
      files, [&](const auto& read) { return std::filesystem::equivalent(read, path, absent); });
}

Still::Still(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format)
    : request_(request), format_(format), settings_(settings_for(request, scene)) {
  if (request.background.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format)) {
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  }
  check_encodable(settings_.size, format);
  naming_file(request.input.string(), [&] {
    scene_ = stage(std::move(scene), studio, settings_.size.aspect());
    if (scene_.from_course && !is_classic(settings_.method)) light_with_ambient_sky(scene_);
    compiled_ = compile(scene_);
  });
  scene_.root.reset();
  settings_.clean_guides = has_clean_guides(scene_, compiled_.world);
  if (settings_.pass == Pass::kPicture && is_unlit(scene_, compiled_.world, settings_.method)) {
    request.load.warn(
        request.input.string() +
        ": nothing gives light, so the picture is black; add rw.environment{ color = 1 }, or use rw.studio");
  }
}

Film Still::shoot(const ProgressSink& progress) {
  Tracing tracing(compiled_.world);
  const Shot shot{tracing, compile_view(*scene_.camera, settings_.size, compiled_.world), scene_.backdrop,
                  scene_.ambient};
  if (const auto advice = method_advice(shot, settings_))
    request_.load.warn(request_.input.string() + ": " + *advice);
  return expose(shot, *make_method(shot, settings_), settings_, progress);
}

std::string Still::render(const ProgressSink& progress) {
  const Picture picture = develop(shoot(progress), settings_);
  if (is_linear(format_)) return encode_image(finish_linear(picture, request_.background), format_);
  return encode_image(finish_for_display(picture, request_.background, settings_.pass, scene_.from_course),
                      format_);
}

}  // namespace raywright
