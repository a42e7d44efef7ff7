#include "job/still.h"

#include "job/finish.h"

namespace raywright {
namespace {

Scene stage(const Request& request, const LoadOptions& load, Size size) {
  StudioOptions studio = request.studio;
  if (request.environment) {
    load.on_read(*request.environment);
    studio.environment = std::make_shared<const Image<Color>>(read_radiance_image(*request.environment));
  }
  studio.shows_environment = request.background.kind == Background::Kind::kEnvironment;
  if (request.background.kind == Background::Kind::kColor) studio.ground_color = request.background.color;
  const Scene model = load_model(request.input, load);
  try {
    return build_studio(model, studio, size.aspect());
  } catch (const Error& error) {
    throw Error(request.input.string(), error.what());
  }
}

}  // namespace

Still::Still(const Request& request, ImageFormat format)
    : format_(format), background_(request.background), settings_(settings_for(request)) {
  if (background_.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format)) {
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  }
  check_encodable(settings_.size, format);
  LoadOptions load = request.load;
  load.on_read = [&](const std::filesystem::path& path) { files_read_.push_back(path); };
  const Scene scene = stage(request, load, settings_.size);
  compiled_ = compile(scene);
  view_ = compile_view(scene.camera.value_or(Camera{}), settings_.size, compiled_.world);
  backdrop_ = scene.backdrop;
}

bool Still::reads(const std::filesystem::path& path) const {
  std::error_code absent;
  return std::ranges::any_of(
      files_read_, [&](const auto& read) { return std::filesystem::equivalent(read, path, absent); });
}

std::string Still::render(const ProgressSink& progress) const {
  const Picture picture =
      develop(expose({compiled_.world, view_, backdrop_}, settings_, progress), settings_);
  if (is_linear(format_)) return encode_image(finish_linear(picture, background_), format_);
  return encode_image(finish_for_display(picture, background_, settings_.pass), format_);
}

}  // namespace raywright
