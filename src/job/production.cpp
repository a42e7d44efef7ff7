#include "job/production.h"

#include "job/finish.h"

namespace raywright {

Production::Production(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format,
                       bool moving)
    : name_(request.input.string()),
      warn_(
          [name = name_, warn = request.load.warn](const std::string& cause) { warn(name + ": " + cause); }),
      background_(request.background),
      format_(format),
      settings_(settings_for(request, scene)),
      from_course_(scene.from_course) {
  if (background_.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format)) {
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  }
  check_encodable(settings_.size, format);
  naming_file(name_, [&] {
    sequence_.emplace(std::move(scene), studio, request.motion, settings_.size.aspect(), moving);
    frames_ = sequence_->frames();
    fps_ = sequence_->fps();
    Scene first = sequence_->frame(0);
    if (moving) {
      series_ = {sequence_->moves_shapes(), *first.camera};
      return;
    }
    sequence_.reset();
    set_.emplace(std::move(first), settings_, warn_);
  });
}

Set& Production::set_for(int frame) {
  naming_file(name_, [&] {
    if (!set_) {
      set_.emplace(sequence_->frame(frame), settings_, warn_, series_);
    } else if (frame != current_) {
      set_->change_to(sequence_->frame(frame));
    }
  });
  current_ = frame;
  settings_.clean_guides = set_->has_clean_guides();
  return *set_;
}

std::string Production::encode(const Film& film) {
  if (settings_.denoise && !denoiser_) denoiser_.emplace();
  const Picture picture = develop(film, settings_, denoiser_ ? &*denoiser_ : nullptr);
  if (is_linear(format_)) return encode_image(finish_linear(picture, background_), format_);
  return encode_image(finish_for_display(picture, background_, settings_.pass, from_course_), format_);
}

}  // namespace raywright
