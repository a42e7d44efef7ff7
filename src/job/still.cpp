#include "job/still.h"

#include "job/finish.h"
#include "job/ply_writer.h"
#include "job/survey.h"

namespace raywright {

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
    : request_(request),
      format_(format),
      settings_(settings_for(request, scene)),
      from_course_(scene.from_course) {
  if (request.background.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format)) {
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  }
  check_encodable(settings_.size, format);
  const std::string name = request.input.string();
  naming_file(name, [&] {
    set_.emplace(stage(std::move(scene), studio, settings_.size.aspect()), settings_,
                 [&](const std::string& cause) { request.load.warn(name + ": " + cause); });
  });
  settings_.clean_guides = set_->has_clean_guides();
}

std::string Still::export_patches() {
  return encode_lit_ply(set_->lit_patches());
}

std::string Still::render(const ProgressSink& progress) {
  const Picture picture = develop(set_->shoot(progress), settings_);
  if (is_linear(format_)) return encode_image(finish_linear(picture, request_.background), format_);
  return encode_image(finish_for_display(picture, request_.background, settings_.pass, from_course_),
                      format_);
}

}  // namespace raywright
