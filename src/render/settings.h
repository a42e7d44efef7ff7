// How a picture is to be rendered, with nothing left open.
#pragma once

#include <optional>

#include "image/image.h"
#include "render/denoise.h"

namespace raywright {

enum class Pass : uint8_t { kPicture, kAlbedo, kNormal, kDepth };

inline constexpr size_t kDefaultPatchCap = size_t{1} << 30;
inline constexpr size_t kMaxPatchCap = size_t{8} << 30;

struct RenderSettings {
  Size size{};
  Pass pass = Pass::kPicture;
  /// For each pixel, at most.
  int samples = 1;
  /// A block of pixels gets no more samples once its standard error, in display units, is under this. With 0,
  /// every pixel gets them all.
  float noise_target = 0;
  /// Sampling ends after the round during which this time runs out.
  std::optional<double> seconds{};
  int bounces = 1;
  /// The plain estimate: a box filter, and nothing that is biased.
  bool raw = false;
  std::optional<DenoiseQuality> denoise{};
  uint32_t seed = 0;
  /// Multiplies all radiance.
  float exposure = 1;
  /// Leaves out the background, and keeps the shadows on it apart.
  bool cut_out = false;
  /// How many bytes of diced subdivision surfaces are kept. It changes only the time taken.
  size_t patch_cap = kDefaultPatchCap;
};

}  // namespace raywright
