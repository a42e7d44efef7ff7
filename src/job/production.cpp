#include "job/production.h"

namespace raywright {
namespace {

Request without_motion(Request request) {
  request.motion = {};
  return request;
}

}  // namespace

Production::Production(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format,
                       bool moving)
    : name_(request.input.string()),
      warn_(
          [name = name_, warn = request.load.warn](const std::string& cause) { warn(name + ": " + cause); }),
      finish_{request.background, request.pass, scene.from_course},
      format_(format),
      settings_(settings_for(request, scene)),
      card_(request.card != nullptr ? &request.card() : nullptr) {
  finish_.check(settings_.size, format);
  naming_file(name_, [&] {
    sequence_.emplace(std::move(scene), studio, request.motion, settings_.size.aspect(), moving);
    frames_ = sequence_->frames();
    fps_ = sequence_->fps();
    Scene first = sequence_->frame(0);
    if (moving) {
      series_ = {sequence_->moves_shapes(), *first.camera};
      // Shapes that move are elsewhere in the next frame, so that has no light to lend them.
      if (series_->moves_shapes) settings_.decoupled = settings_for(without_motion(request), first).decoupled;
      return;
    }
    sequence_.reset();
    set_.emplace(std::move(first), settings_, warn_, std::nullopt, card_);
  });
}

Set& Production::set_for(int frame) {
  naming_file(name_, [&] {
    if (!set_) {
      set_.emplace(sequence_->frame(frame), settings_, warn_, series_, card_);
    } else if (frame != current_) {
      set_->change_to(sequence_->frame(frame));
    }
  });
  current_ = frame;
  settings_.clean_guides = set_->has_clean_guides();
  return *set_;
}

bool Production::decouples(int frame) {
  return settings_.decoupled && suits_decoupling(set_for(frame).shot());
}

bool Production::exposes(int frame) {
  return !is_raster(settings_.method) && !decouples(frame);
}

Picture Production::shoot(int frame, const ProgressSink& progress) {
  if (!decouples(frame)) return develop(set_for(frame).shoot(progress));
  LightField field = settings_.decoupled->neighbours > 0
                         ? borrowed_light(frame)
                         : LightField(set_for(frame).shot(), settings_, settings_.seed);
  field.smooth(settings_.decoupled->smoothing_passes);
  if (progress) progress(1);
  return paint(set_for(frame).shot(), field, settings_);
}

LightField Production::borrowed_light(int frame) {
  const int reach = settings_.decoupled->neighbours;
  std::erase_if(fields_, [&](const auto& known) {
    return (known.first - frame + reach + frames_) % frames_ > 2 * reach;
  });
  const auto field = [&](int offset) {
    const int number = (frame + offset + frames_) % frames_;
    if (!fields_.contains(number))
      fields_.try_emplace(number, set_for(number).shot(), settings_, hash(settings_.seed, number));
    return &fields_.at(number);
  };
  std::vector<LightField::Pair> pairs;
  for (int offset = 1; offset <= reach; ++offset)
    pairs.push_back({field(-offset), field(offset), offset < reach ? 0.9F : 0.6F});
  return field(0)->with_neighbours(pairs);
}

Picture Production::develop(const Film& film) {
  if (settings_.denoise && !denoiser_) denoiser_.emplace();
  return raywright::develop(film, settings_, denoiser_ ? &*denoiser_ : nullptr);
}

std::string Production::encode(const Picture& picture) const {
  return finish_.encode(picture, format_);
}

}  // namespace raywright
