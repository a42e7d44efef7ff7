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
    Effort{4, 4, 0.05F, 12, DenoiseQuality::kFast, 4, 4'000, 32},
    Effort{16, 64, 0.045F, 24, DenoiseQuality::kBalanced, 16, 10'000, 256},
    Effort{256, 1024, 0.008F, 64, DenoiseQuality::kHigh, 64, 80'000, 512},
};

/// Without a denoiser, noise is brought down by this factor with more samples instead.
constexpr int kUndenoisedGain = 4;

constexpr int kUnbiasedBounces = 512;
constexpr int kGlassBounces = 200;

void check_size(Size size) {
  if (std::max(size.width, size.height) > kMaxSide || size.area() > kMaxPixels) {
    throw Error(
        fmt::format("a picture of {}x{} is past the limit: at most {} pixels a side and {} million in all",
                    size.width, size.height, kMaxSide, kMaxPixels / 1'000'000));
  }
}

void fight_noise(const Effort& effort, RenderSettings& settings) {
  const int gain = denoiser_available() ? 1 : kUndenoisedGain;
  if (denoiser_available()) settings.denoise = effort.denoise;
  settings.samples *= square(gain);
  // Paths from the lights cannot be sent to the pixels that need them.
  if (settings.method == MethodKind::kLight || settings.method == MethodKind::kPhoton) return;
  settings.most_samples = std::max(effort.most_samples, settings.samples);
  settings.noise_target = effort.noise_target / static_cast<float>(gain);
  // The denoiser does not expect noise in thin strips, which is all that radiosity leaves.
  if (settings.method == MethodKind::kRadiosity) settings.noise_target /= 4;
}

std::optional<DecoupledEffort> decoupled_effort(const Request& request, Size size) {
  constexpr size_t kSmallPicture = 300'000;
  // A turn has frames to borrow from, as long as the light has not moved far in them.
  constexpr double kMostDegrees = 6.6;
  const MotionOptions& motion = request.motion;
  const int neighbours =
      motion.turns ? static_cast<int>(motion.frames.value_or(kDefaultFrames) * kMostDegrees / 360) : 0;
  if (request.quality == Quality::kDraft) {
    const bool large = size.area() > kSmallPicture;
    const int samples = large && neighbours > 0 ? 2 : 4;
    return DecoupledEffort{.stride = large ? 2 : 1,
                           .samples = samples,
                           .most_samples = samples,
                           .noise_target = 0,
                           .backdrop_samples = 16,
                           .edge_samples = 8,
                           .box_filter = true,
                           .smoothing_passes = large ? 3 : 4,
                           .neighbours = std::min(neighbours, 1)};
  }
  if (request.quality != Quality::kGood || neighbours == 0) return std::nullopt;
  return DecoupledEffort{.stride = 1,
                         .samples = 4,
                         .most_samples = 16,
                         .noise_target = 0.063F,
                         .backdrop_samples = 64,
                         .edge_samples = 32,
                         .box_filter = false,
                         .smoothing_passes = 3,
                         .neighbours = std::min(neighbours, 2)};
}

}  // namespace

RenderSettings settings_for(const Request& request, const Scene& scene) {
  const Effort& effort = kEfforts[static_cast<size_t>(request.quality)];
  const bool picture = request.pass == Pass::kPicture;
  const Background::Kind background = request.background.kind;
  RenderSettings settings{
      .size = request.size.value_or(scene.size.value_or(kDefaultSize)),
      .method = request.method.value_or(scene.from_course ? MethodKind::kWhitted : MethodKind::kPath),
      .pass = request.pass,
      .samples = effort.samples,
      .seconds = request.seconds,
      .bounces = request.bounces.value_or(effort.bounces),
      .raw = request.raw,
      .seed = request.seed,
      .exposure = picture ? static_cast<float>(std::exp2(request.exposure)) : 1,
      .patches = request.patches.value_or(effort.patches),
      .shows_patches = request.shows_patches,
      .patch_rays = effort.patch_rays,
      .hidden_lines = request.hidden_lines,
      .cut_out = background == Background::Kind::kTransparent || background == Background::Kind::kColor,
      .patch_cap = request.patch_cap};
  check_size(settings.size);
  if (is_classic(settings.method)) {
    settings.samples = effort.edge_samples;
    const bool blurred = scene.camera && scene.camera->aperture > 0;
    settings.samples_only_edges = !request.raw && !blurred && request.quality != Quality::kFinal;
  } else if (picture && !request.raw) {
    fight_noise(effort, settings);
    if (settings.method == MethodKind::kPath && !request.samples && !request.seconds &&
        request.card == nullptr)
      settings.decoupled = decoupled_effort(request, settings.size);
  }
  // Roulette ends paths long before this, and radiosity ends once it is stable.
  if (!request.bounces && !is_classic(settings.method) &&
      (request.raw || settings.method == MethodKind::kRadiosity)) {
    settings.bounces = kUnbiasedBounces;
  }
  if (!request.bounces) settings.bounces_with_glass = std::max(settings.bounces, kGlassBounces);
  if (request.samples || request.seconds) {
    settings.samples = request.samples.value_or(kMaxSamples);
    settings.most_samples = 0;
    settings.noise_target = 0;
    settings.samples_only_edges = false;
  }
  return settings;
}

}  // namespace raywright
