#include "render/integrators/path.h"

#include <utility>

#include "render/guide/training.h"
#include "render/simd/kernels.h"
#include "render/simd/path_tracer.h"

namespace raywright {
namespace {

class CpuPathIntegrator final : public Integrator {
 public:
  CpuPathIntegrator(const RenderContext& context, const RenderSettings& settings)
      : context_(context), settings_(settings) {}

  /// Training is part of the render, so a time limit counts it and an interruption leaves a checkpoint.
  void begin_round(Round /*round*/) override {
    if (!guide_) guide_ = learn_guide(context_, settings_);
  }

  std::unique_ptr<IntegratorState> make_state() override {
    PathOptions options = PathOptions::of(settings_, ray_cone(context_.view, settings_));
    if (guide_) options.guide = guide_->view();
    return make_path_state(context_.tracing, options);
  }

 private:
  const RenderContext& context_;
  const RenderSettings& settings_;
  std::optional<LearntGuide> guide_;
};

}  // namespace

Color StoredLight::take(CameraPathState& path, const Vertex& vertex, const Bsdf& bsdf,
                        const BsdfSample& sample, const PathRules& rules) {
  const int bounces = rules.bounces - path.bounces - 1;
  if (bounces <= 0 || bsdf.matte() == Color{}) return {};
  // Of the direction that the path takes next, the share that is not the matte part's.
  Color rest;
  const Color matte = bsdf.matte() * (std::max(sample.in.z, 0.0F) * kInvPi / sample.pdf);
  for (int i = 0; i < 3; ++i) {
    if (matte[i] < sample.weight[i] * (1 - rounding_error<float>(8)))
      rest[i] = 1 - matte[i] / sample.weight[i];
  }
  if (const auto focused = path.caustics_taken_at == 0 ? caustics(vertex, bsdf, bounces) : std::nullopt) {
    path.caustic_residual = rest;
    path.caustics_taken_at = path.bounces + 1;
    return path.throughput * *focused;
  }
  const std::optional<Color> all = reflected(path, vertex, bsdf, bounces);
  if (!all) return {};
  path.residual = rest;
  return rules.clamped(path.throughput * *all, path.caustics_taken_at != 0 && path.bounces > 0);
}

RayCone ray_cone(const View& view, const RenderSettings& settings) {
  // A lobe is far wider than a pixel, and so wide a filter would reach across the islands of an atlas.
  constexpr float kOfLobe = 0.25F;
  if (settings.raw) return {};
  const float share = 1 / std::sqrt(static_cast<float>(settings.samples)), width = view.pixel * share;
  return {view.orthographic ? width : 0, view.orthographic ? 0 : width, share * kOfLobe};
}

std::unique_ptr<IntegratorState> make_path_state(TraceContext& tracing, const PathOptions& options,
                                                 std::unique_ptr<StoredLight> stored) {
  if (stored) return std::make_unique<PathTracer<float>>(tracing, options, std::move(stored));
  return best_kernels().make_path_tracer(tracing, options);
}

std::unique_ptr<Integrator> make_path_tracer(const RenderContext& context, const RenderSettings& settings) {
  return std::make_unique<CpuPathIntegrator>(context, settings);
}

}  // namespace raywright
