#include "job/request.h"

#include <fmt/format.h>

#include <array>

namespace raywright {
namespace {

struct Effort {
  int samples, most_samples;
  float noise_target;
  int bounces;
  DenoiseQuality denoise;
  /// For the classic methods' edges.
  int edge_samples;
  size_t patches;
  int patch_rays;
};

/// By Quality.
constexpr std::array kEfforts{
    Effort{4, 12, 0.09F, 12, DenoiseQuality::kFast, 4, 4'000, 32},
    Effort{16, 64, 0.045F, 24, DenoiseQuality::kBalanced, 16, 10'000, 256},
    Effort{256, 1024, 0.008F, 64, DenoiseQuality::kHigh, 64, 80'000, 512},
};

/// Without a denoiser, noise is brought down by this factor with more samples instead.
constexpr int kUndenoisedGain = 4;

constexpr int kUnbiasedBounces = 512;
constexpr int kGlassBounces = 200;

void fight_noise(const Effort& effort, bool denoises, RenderSettings& settings) {
  const int gain = denoises ? 1 : kUndenoisedGain;
  if (denoises) settings.denoise = effort.denoise;
  settings.samples *= square(gain);
  // Paths from the lights cannot be sent to the pixels that need them.
  if (settings.method == MethodKind::kLight || settings.method == MethodKind::kPhoton) return;
  settings.most_samples = std::max(effort.most_samples, settings.samples);
  settings.noise_target = effort.noise_target / static_cast<float>(gain);
  // The denoiser does not expect noise in thin strips, which is all that radiosity leaves.
  if (settings.method == MethodKind::kRadiosity) settings.noise_target /= 4;
}

std::optional<Decoupling> decoupling_for(const Request& request, Size size, int orbit_frames) {
  // A larger picture takes long enough to want checkpoints and ranks, which need a film.
  constexpr Size kLargestStill{2048, 1152};
  const bool draft = request.quality == Quality::kDraft, is_forced = request.decoupled == Decoupled::kOn;
  const bool pays =
      draft || (request.quality == Quality::kGood &&
                (orbit_frames >= Decoupling::kLeastOrbitFrames || size.area() <= kLargestStill.area()));
  if (is_forced || (pays && request.decoupled == Decoupled::kAuto))
    return Decoupling{draft, orbit_frames, is_forced, request.is_thumbnail};
  return std::nullopt;
}

}  // namespace

void check_consistent(const Request& request) {
  const StudioOptions& studio = request.studio;
  const auto refuse_both = [](bool given, std::string_view one, std::string_view other) {
    if (given) throw Error(fmt::format("{} and {} cannot both be given", one, other));
  };
  const bool is_sheet = !request.views.empty(), has_path = !request.motion.through.empty();
  refuse_both(is_sheet && studio.view, "--views", "--view");
  refuse_both(is_sheet && has_path, "--views", "--through");
  refuse_both(studio.from && (studio.view || is_sheet), "--from", is_sheet ? "--views" : "--view");
  refuse_both(studio.from && has_path, "--from", "--through");
  refuse_both(request.gathering && request.load.camera, "--camera", "--combine or --arrange");
  refuse_both(request.gathering && request.load.animation, "--animation", "--combine or --arrange");
  refuse_both(studio.lens.fov && studio.lens.is_orthographic, "--fov", "--ortho");
  refuse_both(studio.floor && !studio.ground, "--floor", "--no-ground");
  refuse_both(request.sun && studio.lighting, "--sun", "a --lighting other than sky");
}

MethodKind method_for(const Request& request, const Scene& scene) {
  return request.method.value_or(scene.from_course ? MethodKind::kWhitted : MethodKind::kPath);
}

Size size_for(const Request& request, const Scene& scene) {
  const Size size = request.size.value_or(scene.size.value_or(kDefaultSize));
  if (std::max(size.width, size.height) > kMaxSide || size.area() > kMaxPixels) {
    throw Error(
        fmt::format("a picture of {}x{} is past the limit: at most {} pixels a side and {} million in all",
                    size.width, size.height, kMaxSide, kMaxPixels / 1'000'000));
  }
  return size;
}

RenderSettings settings_for(const Request& request, const Scene& scene, int orbit_frames) {
  const Effort& effort = kEfforts[static_cast<size_t>(request.quality)];
  const bool picture = request.makes(Pass::kPicture);
  const Background::Kind background = request.background.kind;
  const RenderWishes& wishes = scene.wishes;
  RenderSettings settings{
      .size = size_for(request, scene),
      .method = method_for(request, scene),
      .pass = request.main_pass(),
      .samples = effort.samples,
      .seconds = request.seconds,
      .bounces = request.bounces.value_or(effort.bounces),
      .raw = request.raw,
      .filter = wishes.filter.value_or(PixelFilter{}),
      .seed = request.seed,
      .exposure = picture ? static_cast<float>(std::exp2(request.exposure)) * wishes.exposure : 1,
      .patches = request.patches.value_or(effort.patches),
      .shows_patches = request.shows_patches,
      .patch_rays = effort.patch_rays,
      .hidden_lines = request.hidden_lines,
      .cut_out = background == Background::Kind::kTransparent || background == Background::Kind::kColor,
      .patch_cap = request.patch_cap};

  std::optional<int> samples = request.samples;
  if (!samples && !request.seconds && request.quality == Quality::kGood &&
      request.decoupled != Decoupled::kOn && settings.method == MethodKind::kPath && picture)
    samples = wishes.samples;

  if (is_classic(settings.method) || !picture) {
    settings.samples = effort.edge_samples;
    const bool blurred = scene.camera && scene.camera->aperture > 0;
    settings.samples_only_edges = !request.raw && !blurred && request.quality != Quality::kFinal;
  } else if (!request.raw) {
    fight_noise(effort, request.denoises && denoiser_available(), settings);
    if (settings.method == MethodKind::kPath && request.denoises && !samples && !request.seconds &&
        request.device == nullptr)
      settings.decoupled = decoupling_for(request, settings.size, orbit_frames);
  }
  // Roulette ends paths long before this, and radiosity ends once it is stable.
  if (!request.bounces && !is_classic(settings.method) &&
      (request.raw || settings.method == MethodKind::kRadiosity)) {
    settings.bounces = kUnbiasedBounces;
  }
  if (!request.bounces) settings.bounces_with_glass = std::max(settings.bounces, kGlassBounces);
  if (!request.bounces && wishes.bounces && !is_classic(settings.method)) {
    settings.bounces_with_glass = settings.bounces = *wishes.bounces;
  }
  if (samples || (request.seconds && picture && !is_raster(settings.method))) {
    settings.samples = samples.value_or(kMaxSamples);
    settings.most_samples = 0;
    settings.noise_target = 0;
    settings.samples_only_edges = false;
  }
  return settings;
}

RenderSettings pass_settings_for(const Request& request, const Scene& scene) {
  Request own = request;
  own.wanted_passes = {Pass::kAlbedo};
  return settings_for(own, scene);
}

}  // namespace raywright
