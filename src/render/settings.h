// How a picture is to be rendered, with nothing left open.
#pragma once

#include <algorithm>
#include <optional>

#include "image/image.h"
#include "image/pixel_filter.h"
#include "render/denoise.h"

namespace raywright {

enum class Pass : uint8_t { kPicture, kAlbedo, kNormal, kDepth, kMask, kId, kPosition };

/// The mean of two depths is the depth of nothing, so such a pass is taken once, at each pixel's centre.
inline bool is_point_sampled(Pass pass) {
  return pass == Pass::kDepth || pass == Pass::kId || pass == Pass::kPosition;
}

inline constexpr int kMaxSamples = 1 << 24;

inline constexpr size_t kDefaultPatchCap = size_t{1} << 30;
inline constexpr size_t kMaxPatchCap = size_t{8} << 30;

enum class MethodKind : uint8_t {
  kPath,
  kLight,
  kPhoton,
  kRadiosity,
  kWhitted,
  kRaycast,
  kZBuffer,
  kScanline,
  kWireframe
};

/// These shade by Phong's model, and have no noise.
inline bool is_classic(MethodKind method) {
  return method >= MethodKind::kWhitted;
}

/// The rest show the moment at which the shutter opens.
inline bool blurs_motion(MethodKind method) {
  return method == MethodKind::kPath || method == MethodKind::kWhitted || method == MethodKind::kRaycast;
}

/// These draw triangles, and cast no rays.
inline bool is_raster(MethodKind method) {
  return method >= MethodKind::kZBuffer;
}

/// See render/decoupled/decoupled.h.
struct Decoupling {
  /// With fewer, the light moves too far from one frame to the next for them to share it.
  static constexpr int kLeastOrbitFrames = 55;

  bool draft;
  /// How many frames there are, if they make one turn of the camera and the lights round shapes that stay.
  int orbit_frames;
  /// Even where the denoiser would do better.
  bool is_forced = false;
  bool is_thumbnail = false;

  /// How many frames on each side are reprojected into one.
  int neighbours() const { return std::min(orbit_frames / kLeastOrbitFrames, draft ? 1 : 2); }
};

struct RenderSettings {
  Size size{};
  MethodKind method = MethodKind::kPath;
  Pass pass = Pass::kPicture;
  /// For each pixel, at most.
  int samples = 1;
  /// A block of pixels gets no more samples once its standard error, in display units, is under this. With 0,
  /// every pixel gets them all.
  float noise_target = 0;
  /// A block that is much noisier than that may take up to this many.
  int most_samples = 0;
  /// Each pixel gets one sample at its centre, and the rest only if it then differs from a neighbour.
  bool samples_only_edges = false;
  /// Sampling ends after the round during which this time runs out.
  std::optional<double> seconds{};
  int bounces = 1;
  /// If the scene has glass, in whose thin walls light is reflected very many times.
  std::optional<int> bounces_with_glass{};
  /// The plain estimate: a box filter, and nothing that is biased.
  bool raw = false;
  /// For the physical methods.
  PixelFilter filter{};
  std::optional<DenoiseQuality> denoise{};
  /// If set, this is used for a context that suits it, in place of the samples above and the denoiser.
  std::optional<Decoupling> decoupled{};
  /// Whether the albedo and normals that guide the denoiser are free of noise.
  bool clean_guides = true;
  uint32_t seed = 0;
  /// Multiplies all radiance.
  float exposure = 1;
  /// For radiosity: how many patches to add by splitting triangles, and whether to draw their edges.
  size_t patches = 10'000;
  bool shows_patches = false;
  /// Cast by each side of a patch of the usual size.
  int patch_rays = 128;
  /// For a wireframe: whether the lines behind surfaces show, more faintly.
  bool hidden_lines = false;
  /// Leaves out the background, and keeps the shadows on it apart.
  bool cut_out = false;
  /// How many bytes of diced subdivision surfaces are kept. It changes only the time taken.
  size_t patch_cap = kDefaultPatchCap;

  PixelFilter pixel_filter() const { return raw || is_classic(method) ? PixelFilter::box() : filter; }
};

}  // namespace raywright
