// What a rendering method does: it turns camera rays into samples.
#pragma once

#include <memory>
#include <span>

#include "math/sobol.h"
#include "render/settings.h"
#include "render/tracer.h"

namespace raywright {

struct Sample {
  enum class Seen : uint8_t { kBackground, kShadowCatcher, kSubject };

  Seen seen = Seen::kBackground;
  /// From the surface that was seen.
  Color light{};
  /// For a shadow catcher: what `light` would have been with nothing in the way.
  Color unshadowed{};
  /// To guide the denoiser.
  Color albedo{};
  Vec3f normal{};
};

/// A batch of camera rays, of unit length, and what they hit first.
struct CameraRays {
  std::span<const Ray> rays;
  std::span<const Hit> hits;
  /// Dimensions from kFirstFreeDimension up are the method's.
  std::span<const Sampler> samplers;

  static constexpr uint32_t kPixelDimension = 0;
  static constexpr uint32_t kFirstFreeDimension = 1;
};

/// Each thread has its own, to keep its queues in.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  /// Fills in one sample for each ray. They start out as Sample{}.
  virtual void shade(const CameraRays& camera, std::span<Sample> samples) = 0;
};

/// The arguments must outlive the result. The tracer is the one that finds the camera rays' hits.
std::unique_ptr<Method> make_path_tracer(Tracer& tracer, const RenderSettings& settings);
std::unique_ptr<Method> make_pass_reader(Tracer& tracer, const RenderSettings& settings);

}  // namespace raywright
