#include "bind/viewer/view_renderer.h"

#include "base/give_up.h"
#include "image/image_file.h"
#include "job/finish.h"
#include "job/ignored_options.h"
#include "job/input.h"
#include "render/decoupled/decoupled.h"
#include "render/scheduler.h"
#include "scene/animation.h"

namespace raywright {
namespace {

using ViewClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenPicturesSoFar{3};
constexpr int kTimeOverPostprocessTime = 8;
constexpr int kSketchSamples = 4;

/// The others prepare too much for each camera.
MethodKind stand_in_for(MethodKind method) {
  if (!is_classic(method)) return MethodKind::kPath;
  return is_raster(method) && method != MethodKind::kWireframe ? MethodKind::kRaycast : method;
}

}  // namespace

ViewRenderer::ViewRenderer(const Request& request) : load_(request.load) {
  std::vector<Scene> scenes = load_scenes(request.input, load_);
  facts_.pictures = scenes.size();
  scene_ = std::move(scenes.front());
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

std::shared_ptr<const Image<Color>> ViewRenderer::environment_map(const std::filesystem::path& path) {
  std::shared_ptr<const Image<Color>>& image = environment_maps_[path];
  if (image) return image;
  if (load_.on_read) load_.on_read(path);
  return image = std::make_shared<const Image<Color>>(read_radiance_image(path));
}

SceneFacts ViewRenderer::set_up(Request request, int frame) {
  request_ = std::move(request);
  StudioOptions studio = studio_for(request_);
  if (request_.environment) studio.environment = environment_map(*request_.environment);
  facts_.size = size_for(request_, scene_);
  const bool is_first = !sequence_;
  if (sequence_) {
    sequence_->restage(std::move(studio), facts_.size.aspect());
  } else {
    sequence_.emplace(scene_, studio, MotionOptions{}, facts_.size.aspect(),
                      /*moving=*/animation_ != nullptr);
  }
  staged_ = sequence_->frame(0);
  // Later orders come from the page, whose controls keep their values while another method is tried.
  if (is_first) {
    for (const std::string& cause : ignored_picture_options(request_, scene_)) warn(cause);
    if (const auto warning = sequence_->framing_warning(facts_.size)) warn(*warning);
  }
  series_ = {sequence_->moves_shapes(), *staged_.camera};
  if (animation_) {
    facts_.frames = sequence_->frames();
    facts_.fps = sequence_->fps();
    if (frame > 0) staged_ = sequence_->frame(std::min(frame, facts_.frames - 1));
  }
  facts_.bearings = sequence_->bearings();
  return facts_;
}

std::optional<ViewRenderer::Sketch> ViewRenderer::sketch(double scale, const Onlooker& onlooker) {
  Request draft = request_;
  draft.method = stand_in_for(method_for(request_, scene_));
  draft.quality = Quality::kDraft;
  draft.samples.reset();
  draft.seconds.reset();
  draft.raw = false;
  RenderSettings settings = settings_for(draft, scene_);
  const auto scaled = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels * scale)), 1); };
  settings.size = {scaled(facts_.size.width), scaled(facts_.size.height)};
  settings.samples = settings.most_samples = kSketchSamples;
  return render(settings, onlooker);
}

std::optional<Picture> ViewRenderer::finish(const Onlooker& onlooker) {
  std::optional<Sketch> result = render(settings_for(request_, scene_), onlooker);
  return result ? std::optional(std::move(result->picture)) : std::nullopt;
}

PreparedScene& ViewRenderer::prepare(std::optional<PreparedScene>& prepared, const RenderSettings& settings) {
  if (prepared) {
    prepared->change_to(staged_, settings);
    return *prepared;
  }
  return prepared.emplace(
      staged_, settings, [this](const std::string& cause) { warn(cause); }, series_);
}

void ViewRenderer::warn(const std::string& cause) const {
  load_.warn(request_.input.string() + ": " + cause);
}

std::optional<ViewRenderer::Sketch> ViewRenderer::render(const RenderSettings& settings,
                                                         const Onlooker& onlooker) {
  onlooker_ = &onlooker;
  // What radiosity and the rasterisers make of the shapes depends on the camera. Any other set is kept, and
  // so must not be given up half made.
  const bool keeps = settings.method != MethodKind::kRadiosity && !is_raster(settings.method);
  PreparedScene* const kept =
      keeps ? &prepare(prepared_[facts_.bearings.under_ground ? 1 : 0], settings) : nullptr;
  std::optional<Sketch> result;
  unless_given_up(onlooker.has_lost_interest, [&] {
    std::optional<PreparedScene> throwaway;
    PreparedScene& prepared = keeps ? *kept : prepare(throwaway, settings);
    const ViewClock::time_point start = ViewClock::now();
    Picture picture = picture_of(prepared, settings);
    result = {std::move(picture), std::chrono::duration<double>(ViewClock::now() - start).count()};
  });
  return result;
}

Picture ViewRenderer::picture_of(PreparedScene& prepared, RenderSettings settings) {
  settings.clean_guides = prepared.has_clean_guides();
  if (is_raster(settings.method)) return postprocess(prepared.render(onlooker_->progress), settings);
  if (!settings.decoupled || !suits_decoupling(prepared.shot()))
    return postprocess(render_film(prepared, settings), settings);
  return render_decoupled(prepared.shot(), settings);
}

Film ViewRenderer::render_film(PreparedScene& prepared, const RenderSettings& settings) {
  const ProgressSink& progress = onlooker_->progress;
  const double share = prepared.share_of_integrator();
  Scheduler scheduler(prepared.shot(), prepared.integrator(part_of(progress, 0, share)), settings);
  Film& film = scheduler.state().film;
  RenderSettings hasty = settings;
  if (hasty.denoise) hasty.denoise = DenoiseQuality::kFast;
  ViewClock::duration wait = kBetweenPicturesSoFar;
  while (!scheduler.run(part_of(progress, share, 1),
                        [due = ViewClock::now() + wait] { return ViewClock::now() > due; })) {
    if (std::ranges::any_of(film.pixels, [](const FilmPixel& pixel) { return pixel.samples == 0; })) continue;
    const ViewClock::time_point start = ViewClock::now();
    onlooker_->so_far(postprocess(film, hasty));
    wait = std::max<ViewClock::duration>(wait, (ViewClock::now() - start) * kTimeOverPostprocessTime);
  }
  return std::move(film);
}

Picture ViewRenderer::postprocess(const Film& film, const RenderSettings& settings) {
  if (settings.denoise && !denoiser_) denoiser_.emplace([this] { return onlooker_->has_lost_interest(); });
  return raywright::postprocess(film, settings, denoiser_ ? &*denoiser_ : nullptr);
}

std::string ViewRenderer::encode(const Picture& picture, bool quickly) const {
  const bool opaque = request_.background.kind != Background::Kind::kTransparent;
  const Finish finish{request_.background, request_.pass, scene_.from_course};
  return finish.encode(picture, quickly && opaque ? ImageFormat::kJpeg : ImageFormat::kPng);
}

}  // namespace raywright
