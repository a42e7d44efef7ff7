#include "job/frame_renderer.h"

#include <utility>

#include "job/ignored_options.h"

namespace raywright {

FrameRenderer::FrameRenderer(const Request& request, Scene scene, const StudioOptions& studio,
                             ImageFormat format, bool moving)
    : name_(request.input.string()),
      warn_(
          [name = name_, warn = request.load.warn](const std::string& cause) { warn(name + ": " + cause); }),
      finish_{request.background, request.pass, scene.from_course},
      format_(format),
      device_(request.device != nullptr ? &request.device() : nullptr) {
  const Size size = size_for(request, scene);
  finish_.check(size, format);
  for (const std::string& cause : ignored_picture_options(request, scene)) warn_(cause);
  is_scripted_ = scene.animation && is_lua_scene(request.input);
  naming_file(name_, [&] {
    sequence_.emplace(std::move(scene), studio, request.motion, size.aspect(), moving);
    frames_ = sequence_->frames();
    fps_ = sequence_->fps();
    first_ = sequence_->frame(0);
  });
  if (const auto warning = sequence_->framing_warning(size)) warn_(*warning);
  if (moving) series_ = {sequence_->moves_shapes(), *first_->camera};
  // Shapes that move are elsewhere in the next frame, so that has no light to lend them.
  const bool orbits = moving && request.motion.turns && !series_->moves_shapes;
  settings_ = settings_for(request, *first_, orbits ? frames_ : 0);
  if (moving) return;
  sequence_.reset();
  prepared_for(0);
}

Scene FrameRenderer::staged(int frame) {
  std::optional<Scene> first = std::exchange(first_, std::nullopt);
  return frame == 0 && first ? std::move(*first) : sequence_->frame(frame);
}

void FrameRenderer::read_files_of(int first_frame, int last_frame) {
  naming_file(name_, [&] {
    for (int frame = first_frame; is_scripted_ && frame <= last_frame; ++frame) sequence_->frame(frame);
  });
}

PreparedScene& FrameRenderer::prepared_for(int frame) {
  naming_file(name_, [&] {
    if (!prepared_) {
      prepared_.emplace(staged(frame), settings_, warn_, series_, device_);
    } else if (frame != current_) {
      prepared_->change_to(staged(frame));
    }
  });
  current_ = frame;
  settings_.clean_guides = prepared_->has_clean_guides();
  return *prepared_;
}

bool FrameRenderer::decouples(int frame) {
  return settings_.decoupled && suits_decoupling(prepared_for(frame).shot());
}

bool FrameRenderer::uses_scheduler(int frame) {
  return !is_raster(settings_.method) && !decouples(frame);
}

Picture FrameRenderer::render(int frame, const ProgressSink& progress) {
  if (!decouples(frame)) return postprocess(prepared_for(frame).render(progress));
  Picture picture = decoupled_.render(frame, settings_,
                                      [&](int number) -> const Shot& { return prepared_for(number).shot(); });
  if (progress) progress(1);
  return picture;
}

Picture FrameRenderer::postprocess(const Film& film) {
  if (settings_.denoise && !denoiser_) denoiser_.emplace();
  return raywright::postprocess(film, settings_, denoiser_ ? &*denoiser_ : nullptr);
}

std::string FrameRenderer::encode(const Picture& picture) const {
  return finish_.encode(picture, format_);
}

}  // namespace raywright
