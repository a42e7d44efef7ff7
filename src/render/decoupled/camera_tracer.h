// One thread's means of tracing camera rays, and paths from them. What a call returns is good until the next.
#pragma once

#include "render/camera_rays.h"
#include "render/decoupled/baseline.h"
#include "render/decoupled/light_sum.h"
#include "render/decoupled/visibility_sample.h"
#include "render/integrator.h"

namespace raywright {

class CameraTracer {
 public:
  /// The context and the settings must outlive this.
  CameraTracer(const RenderContext& context, const RenderSettings& settings, uint32_t seed);

  /// Whether any ray does.
  bool sees_subject(const CameraRayGenerator& generator);
  std::span<const VisibilitySample> look(const CameraRayGenerator& generator) {
    return look(aim(generator).rays);
  }
  /// They come in narrow bundles.
  std::span<const VisibilitySample> look(std::span<const Ray> rays);

  /// A path from each ray. It leaves the last samples as they are.
  std::span<const Sample> follow(const CameraRays& camera);
  /// Adds a round's paths from the middle of each pixel to `sum_for(its place in the list)`.
  void sample(const View& view, std::span<const Pixel> pixels, Round round,
              const std::function<LightSum&(size_t)>& sum_for);

 private:
  CameraRays aim(const CameraRayGenerator& generator);
  bool is_catcher(const Hit& hit) const;
  VisibilitySample on_subject(const SurfacePoint& surface, Vec3f direction);
  void find_rims(std::span<const Ray> rays);

  const RenderContext& context_;
  const RenderSettings& settings_;
  uint32_t seed_;
  Tracer tracer_;
  Baseline baseline_;
  /// The latest material that is the same all over.
  const WorldMaterial* plain_material_ = nullptr;
  ClassicTerms plain_terms_;
  /// Made when it is first needed.
  std::unique_ptr<IntegratorState> paths_;
  std::vector<Ray> rays_, probes_;
  std::vector<Sampler> samplers_;
  std::vector<VisibilitySample> visible_;
  std::vector<Sample> samples_;
};

/// Adds its pixels in Morton order, so that every run of them is compact. The side is 16 at most.
void list_square(Pixel corner, int side, std::vector<Pixel>& pixels);

}  // namespace raywright
