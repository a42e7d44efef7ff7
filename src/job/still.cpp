#include "job/still.h"

#include "job/finish.h"
#include "job/survey.h"

namespace raywright {
namespace {

StudioOptions studio_options(const Request& request, const LoadOptions& load) {
  StudioOptions studio = request.studio;
  if (request.environment) {
    load.on_read(*request.environment);
    studio.environment = std::make_shared<const Image<Color>>(read_radiance_image(*request.environment));
  }
  studio.shows_environment = request.background.kind == Background::Kind::kEnvironment;
  if (request.background.kind == Background::Kind::kColor) studio.ground_color = request.background.color;
  studio.surface_points = surface_points;
  return studio;
}

bool is_unlit(const Scene& scene, const World& world) {
  const auto glows = [](const WorldMaterial& material) { return material.emission != Color{}; };
  return is_dark(scene.environment) && scene.lights.empty() && std::ranges::none_of(world.materials, glows);
}

}  // namespace

Still::Still(const Request& request, ImageFormat format) : format_(format), background_(request.background) {
  if (background_.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format)) {
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  }
  LoadOptions load = request.load;
  load.on_read = [&](const std::filesystem::path& path) { files_read_.push_back(path); };
  const StudioOptions studio = studio_options(request, load);
  Scene scene = load_scene(request.input, load);
  settings_ = settings_for(request, scene);
  check_encodable(settings_.size, format);
  naming_file(request.input.string(), [&] {
    scene = stage(std::move(scene), studio, settings_.size.aspect());
    compiled_ = compile(scene, viewpoint_of(*scene.camera, settings_.size));
  });
  if (settings_.pass == Pass::kPicture && is_unlit(scene, compiled_.world)) {
    load.warn(
        request.input.string() +
        ": nothing gives light, so the picture is black; add rw.environment{ color = 1 }, or use rw.studio");
  }
  view_ = compile_view(*scene.camera, settings_.size, compiled_.world);
  backdrop_ = scene.backdrop;
}

bool Still::reads(const std::filesystem::path& path) const {
  std::error_code absent;
  return std::ranges::any_of(
      files_read_, [&](const auto& read) { return std::filesystem::equivalent(read, path, absent); });
}

std::string Still::render(const ProgressSink& progress) const {
  Tracing tracing(compiled_.world, settings_.patch_cap);
  const Picture picture = develop(expose({tracing, view_, backdrop_}, settings_, progress), settings_);
  if (is_linear(format_)) return encode_image(finish_linear(picture, background_), format_);
  return encode_image(finish_for_display(picture, background_, settings_.pass), format_);
}

}  // namespace raywright
