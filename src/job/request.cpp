#include "job/request.h"

#include <fmt/format.h>

#include <array>

namespace raywright {
namespace {

struct Effort {
  int samples;
  float noise_target;
  int bounces;
  DenoiseQuality denoise;
};

/// By Quality.
constexpr std::array kEfforts{
    Effort{4, 0.05F, 12, DenoiseQuality::kFast},
    Effort{16, 0.03F, 24, DenoiseQuality::kBalanced},
    Effort{512, 0.008F, 64, DenoiseQuality::kHigh},
};

/// Without a denoiser, noise is brought down by this factor with more samples instead.
constexpr int kUndenoisedGain = 4;

}  // namespace

RenderSettings settings_for(const Request& request, const Scene& scene) {
  const Size size = request.size.value_or(scene.size.value_or(kDefaultSize));
  if (std::max(size.width, size.height) > kMaxSide || size.area() > kMaxPixels) {
    throw Error(
        fmt::format("a picture of {}x{} is past the limit: at most {} pixels a side and {} million in all",
                    size.width, size.height, kMaxSide, kMaxPixels / 1'000'000));
  }
  const Effort& effort = kEfforts[static_cast<size_t>(request.quality)];
  const bool picture = request.pass == Pass::kPicture;
  RenderSettings settings{.size = size,
                          .pass = request.pass,
                          .samples = effort.samples,
                          .seconds = request.seconds,
                          .bounces = request.bounces.value_or(effort.bounces),
                          .raw = request.raw,
                          .seed = request.seed,
                          .exposure = picture ? static_cast<float>(std::exp2(request.exposure)) : 1,
                          .cut_out = request.background.kind == Background::Kind::kTransparent ||
                                     request.background.kind == Background::Kind::kColor,
                          .patch_cap = request.patch_cap};
  if (picture && !request.raw) {
    settings.noise_target = effort.noise_target;
    if (denoiser_available()) {
      settings.denoise = effort.denoise;
    } else {
      settings.samples *= square(kUndenoisedGain);
      settings.noise_target /= kUndenoisedGain;
    }
  }
  if (request.samples || request.seconds) {
    settings.samples = request.samples.value_or(kMaxSamples);
    settings.noise_target = 0;
  }
  if (request.pass == Pass::kDepth) settings.samples = 1;
  return settings;
}

}  // namespace raywright
