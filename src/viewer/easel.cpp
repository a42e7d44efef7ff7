#include "viewer/easel.h"

#include "image/image_file.h"
#include "job/finish.h"
#include "job/input.h"
#include "render/decoupled/decoupled.h"
#include "render/expose.h"
#include "scene/animation.h"

namespace raywright {
namespace {

using EaselClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenPicturesSoFar{3};
constexpr int kTimeOverDevelopingTime = 8;
constexpr int kSketchSamples = 4;

/// Thrown through the work that has no other way to stop.
struct GivenUp {};

/// The others prepare too much for each camera.
MethodKind stand_in_for(MethodKind method) {
  if (!is_classic(method)) return MethodKind::kPath;
  return is_raster(method) && method != MethodKind::kWireframe ? MethodKind::kRaycast : method;
}

}  // namespace

Easel::Easel(const Request& request) : load_(request.load) {
  std::vector<Scene> scenes = load_scenes(request.input, load_);
  facts_.pictures = scenes.size();
  scene_ = std::move(scenes.front());
  animation_ = scene_.animation;
  if (!animation_) return;
  scene_.animation = std::make_shared<Animation>(Animation{
      animation_->seconds, animation_->fps, [this](double seconds) { return frame_of_animation(seconds); }});
}

/// The camera goes round a frame without its being made again.
Scene Easel::frame_of_animation(double seconds) {
  if (!latest_frame_ || latest_frame_->first != seconds)
    latest_frame_.emplace(seconds, animation_->scene_at(seconds));
  return latest_frame_->second;
}

std::shared_ptr<const Image<Color>> Easel::panorama(const std::filesystem::path& path) {
  std::shared_ptr<const Image<Color>>& image = panoramas_[path];
  if (image) return image;
  if (load_.on_read) load_.on_read(path);
  return image = std::make_shared<const Image<Color>>(read_radiance_image(path));
}

SceneFacts Easel::set_up(Request request, int frame) {
  request_ = std::move(request);
  StudioOptions studio = studio_for(request_);
  if (request_.environment) studio.environment = panorama(*request_.environment);
  facts_.size = settings_for(request_, scene_).size;
  if (sequence_) {
    sequence_->restage(std::move(studio), facts_.size.aspect());
  } else {
    sequence_.emplace(scene_, studio, MotionOptions{}, facts_.size.aspect(),
                      /*moving=*/animation_ != nullptr);
  }
  staged_ = sequence_->frame(0);
  series_ = {sequence_->moves_shapes(), *staged_.camera};
  if (animation_) {
    facts_.frames = sequence_->frames();
    facts_.fps = sequence_->fps();
    if (frame > 0) staged_ = sequence_->frame(std::min(frame, facts_.frames - 1));
  }
  facts_.bearings = sequence_->bearings();
  return facts_;
}

std::optional<Easel::Sketch> Easel::sketch(double scale, const Onlooker& onlooker) {
  Request draft = request_;
  draft.method = stand_in_for(settings_for(request_, scene_).method);
  draft.quality = Quality::kDraft;
  draft.samples.reset();
  draft.seconds.reset();
  draft.raw = false;
  RenderSettings settings = settings_for(draft, scene_);
  const auto scaled = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels * scale)), 1); };
  settings.size = {scaled(facts_.size.width), scaled(facts_.size.height)};
  settings.samples = settings.most_samples = kSketchSamples;
  return shoot(settings, onlooker);
}

std::optional<Picture> Easel::finish(const Onlooker& onlooker) {
  std::optional<Sketch> result = shoot(settings_for(request_, scene_), onlooker);
  return result ? std::optional(std::move(result->picture)) : std::nullopt;
}

/// What radiosity and the rasterisers make of the shapes depends on the camera, so it is not kept.
Set& Easel::set_for(const RenderSettings& settings, std::optional<Set>& throwaway) {
  const bool keeps = settings.method != MethodKind::kRadiosity && !is_raster(settings.method);
  std::optional<Set>& set = keeps ? sets_[facts_.bearings.under_ground ? 1 : 0] : throwaway;
  if (set) {
    set->change_to(staged_, settings);
    return *set;
  }
  const auto warn = [&](const std::string& cause) { load_.warn(request_.input.string() + ": " + cause); };
  return set.emplace(staged_, settings, warn, series_);
}

std::optional<Easel::Sketch> Easel::shoot(RenderSettings settings, const Onlooker& onlooker) {
  onlooker_ = &onlooker;
  std::optional<Set> throwaway;
  Set& set = set_for(settings, throwaway);
  settings.clean_guides = set.has_clean_guides();
  if (settings.denoise && !denoiser_ && !(settings.decoupled && suits_decoupling(set.shot())))
    denoiser_.emplace([this] { return onlooker_->has_lost_interest(); });
  const ProgressSink progress = [&](double done) {
    if (onlooker.has_lost_interest()) throw GivenUp{};
    onlooker.progress(done);
  };
  const EaselClock::time_point start = EaselClock::now();
  std::optional<Picture> picture;
  try {
    progress(0);
    if (is_raster(settings.method)) {
      picture = develop(set.shoot(progress), settings);
    } else if (settings.decoupled && suits_decoupling(set.shot())) {
      LightField field(set.shot(), settings, settings.seed);
      progress(0.5);
      field.smooth(settings.decoupled->smoothing_passes);
      progress(0.7);
      picture = paint(set.shot(), field, settings);
    } else {
      picture = expose(set, settings, progress);
    }
  } catch (const GivenUp&) {
    return std::nullopt;
  }
  if (!picture) return std::nullopt;
  return Sketch{std::move(*picture), std::chrono::duration<double>(EaselClock::now() - start).count()};
}

std::optional<Picture> Easel::expose(Set& set, const RenderSettings& settings, const ProgressSink& progress) {
  const double share = set.share_of_method();
  Exposure exposure(set.shot(), set.method(part_of(progress, 0, share)), settings);
  const Film& film = exposure.state().film;
  RenderSettings hasty = settings;
  if (hasty.denoise) hasty.denoise = DenoiseQuality::kFast;
  EaselClock::duration wait = kBetweenPicturesSoFar;
  const auto run = [&] {
    const EaselClock::time_point due = EaselClock::now() + wait;
    return exposure.run(part_of(onlooker_->progress, share, 1),
                        [&] { return onlooker_->has_lost_interest() || EaselClock::now() > due; });
  };
  while (!run()) {
    if (onlooker_->has_lost_interest()) return std::nullopt;
    if (std::ranges::any_of(film.pixels, [](const FilmPixel& pixel) { return pixel.samples == 0; })) continue;
    const EaselClock::time_point start = EaselClock::now();
    onlooker_->so_far(develop(film, hasty));
    wait = std::max<EaselClock::duration>(wait, (EaselClock::now() - start) * kTimeOverDevelopingTime);
  }
  return develop(film, settings);
}

Picture Easel::develop(const Film& film, const RenderSettings& settings) {
  Picture picture = raywright::develop(film, settings, denoiser_ ? &*denoiser_ : nullptr);
  if (onlooker_->has_lost_interest()) throw GivenUp{};
  return picture;
}

std::string Easel::encode(const Picture& picture, bool quickly) const {
  const bool opaque = request_.background.kind != Background::Kind::kTransparent;
  return encode_image(finish_for_display(picture, request_.background, request_.pass, scene_.from_course),
                      quickly && opaque ? ImageFormat::kJpeg : ImageFormat::kPng);
}

}  // namespace raywright
