#include "bind/viewer/view_renderer.h"

#include <algorithm>

#include "job/input.h"
#include "scene/animation.h"
#include "scene/parts.h"

namespace raywright {
namespace {

using ViewClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenPicturesSoFar{3};
constexpr double kMostPostprocessShare = 1.0 / 8;
constexpr int kPreviewSamples = 4;

/// The others prepare too much for each camera.
MethodKind stand_in_for(MethodKind method) {
  if (!is_classic(method)) return MethodKind::kPath;
  return is_raster(method) && method != MethodKind::kWireframe ? MethodKind::kRaycast : method;
}

}  // namespace

ViewRenderer::ViewRenderer(Request request) {
  constexpr size_t kMostListed = 1000;
  request.load.hidden.clear();
  std::vector<Scene> scenes = load_scenes(request);
  facts_.pictures = scenes.size();
  scene_ = std::move(scenes.front());
  parts_ = part_names(*scene_.root);
  parts_.resize(std::min(parts_.size(), kMostListed));
  animation_ = scene_.animation;
  if (!animation_) return;
  scene_.animation = std::make_shared<Animation>(Animation{
      animation_->seconds, animation_->fps, [this](double seconds) { return frame_of_animation(seconds); }});
}

/// The camera goes round a frame without its being made again.
Scene ViewRenderer::frame_of_animation(double seconds) {
  if (!latest_frame_ || latest_frame_->first != seconds)
    latest_frame_.emplace(seconds, animation_->scene_at(seconds));
  return latest_frame_->second;
}

SceneFacts ViewRenderer::set_up(Request request, int frame) {
  set_up_live(session_, scene_, std::move(request));
  settings_ = session_->settings();
  facts_.size = settings_.size;
  if (animation_) {
    facts_.frames = session_->frames();
    facts_.fps = session_->fps();
  }
  frame_ = std::min(frame, session_->frames() - 1);
  facts_.orbit_frame = session_->orbit_frame(frame_);
  return facts_;
}

std::optional<ViewRenderer::Preview> ViewRenderer::preview(double scale, const Observer& observer) {
  Request draft = session_->request();
  draft.method = stand_in_for(settings_.method);
  draft.quality = Quality::kDraft;
  draft.samples.reset();
  draft.seconds.reset();
  draft.raw = false;
  RenderSettings settings = settings_for(draft, scene_);
  const auto scaled = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels * scale)), 1); };
  settings.size = {scaled(facts_.size.width), scaled(facts_.size.height)};
  settings.samples = settings.most_samples = kPreviewSamples;
  session_->use_settings(settings);

  session_->prepared_for(frame_);
  const ViewClock::time_point start = ViewClock::now();
  std::optional<Picture> picture = session_->render_unless(observer.cancelled, frame_, {});
  if (!picture) return std::nullopt;
  return Preview{std::move(*picture), std::chrono::duration<double>(ViewClock::now() - start).count()};
}

std::optional<Picture> ViewRenderer::finish(const Observer& observer) {
  session_->use_settings(settings_);
  const auto show = [&](const SchedulerState& state, bool is_finished) {
    if (is_finished ||
        std::ranges::any_of(state.film.pixels, [](const FilmPixel& own) { return own.samples == 0; }))
      return;
    observer.so_far(session_->postprocess(state.film, /*quickly=*/true));
  };
  return session_->render_unless(observer.cancelled, frame_,
                                 {.progress = observer.progress,
                                  .on_pause = show,
                                  .interval = kBetweenPicturesSoFar,
                                  .most_share = kMostPostprocessShare});
}

std::string ViewRenderer::encode(const Picture& picture, bool quickly) const {
  const PictureEncoder encoder = session_->encoder();
  const bool opaque = encoder.background.kind != Background::Kind::kTransparent;
  return encoder.encode(picture, quickly && opaque ? ImageFormat::kJpeg : ImageFormat::kPng);
}

}  // namespace raywright
