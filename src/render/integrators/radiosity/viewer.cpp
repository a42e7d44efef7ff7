#include "render/integrators/radiosity/viewer.h"

namespace raywright {
namespace {

class PatchLight final : public StoredLight {
 public:
  explicit PatchLight(const RadiositySolution& solution) : solution_(solution) {}

  std::optional<Color> reflected(const PathState& /*path*/, const Vertex& vertex, const Bsdf& bsdf,
                                 int bounces) override {
    // With few bounces allowed, the solution holds more than a path that has used some may take.
    if (bounces + 1 < solution_.passes() && solution_.passes() <= kFewPasses) return std::nullopt;
    const std::optional<Color> radiance = solution_.radiance_at(vertex);
    return radiance ? std::optional(*radiance * bsdf.matte()) : std::nullopt;
  }

 private:
  static constexpr int kFewPasses = 8;

  const RadiositySolution& solution_;
};

/// Draws the patches' edges over another shader's samples.
class PatchOutliner final : public IntegratorState {
 public:
  PatchOutliner(const RenderContext& context, const Patches& patches, std::unique_ptr<IntegratorState> state)
      : view_(context.view), patches_(patches), tracer_(context.tracing), state_(std::move(state)) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    constexpr float kInk = 0.3F;
    state_->shade(camera, samples);
    const std::span<const Hit> hits = tracer_.nearest_coherent(camera.rays);
    for (size_t i = 0; i < samples.size(); ++i) {
      if (!hits[i].found() || !on_an_edge(camera.rays[i], hits[i])) continue;
      samples[i].light *= kInk;
      samples[i].albedo *= kInk;
    }
  }

 private:
  bool on_an_edge(const Ray& ray, const Hit& hit) const {
    constexpr float kHalfWidth = 0.35F;
    const SurfacePoint surface = tracer_.surface(ray, hit);
    const std::optional<Patches::Place> place = patches_.locate(surface);
    if (!place) return false;
    const std::array<Vec3f, 3> corners = patches_.corners_of(patches_.leaf(place->leaf));
    for (int i = 0; i < 3; ++i) {
      const Vec3f across = normalize(cross(corners[(i + 1) % 3] - corners[i], ray.direction));
      if (std::abs(dot(surface.position - corners[i], across)) <
          kHalfWidth * view_.pixel * (view_.orthographic ? 1 : hit.t))
        return true;
    }
    return false;
  }

  View view_;
  const Patches& patches_;
  Tracer tracer_;
  std::unique_ptr<IntegratorState> state_;
};

class RadiosityViewer final : public Integrator {
 public:
  RadiosityViewer(const RenderContext& context, const RenderSettings& settings,
                  const RadiositySolution& solution)
      : context_(context), settings_(settings), solution_(solution) {}

  std::unique_ptr<IntegratorState> make_state() override {
    std::unique_ptr<IntegratorState> tracer = make_patch_tracer(context_.tracing, settings_, solution_);
    if (!settings_.shows_patches) return tracer;
    return std::make_unique<PatchOutliner>(context_, solution_.patches(), std::move(tracer));
  }

 private:
  const RenderContext& context_;
  const RenderSettings& settings_;
  const RadiositySolution& solution_;
};

}  // namespace

std::unique_ptr<IntegratorState> make_patch_tracer(TraceContext& tracing, const RenderSettings& settings,
                                                   const RadiositySolution& solution) {
  return make_path_state(tracing, PathOptions::of(settings), std::make_unique<PatchLight>(solution));
}

std::unique_ptr<Integrator> make_radiosity_viewer(const RenderContext& context,
                                                  const RenderSettings& settings,
                                                  const RadiositySolution& solution) {
  return std::make_unique<RadiosityViewer>(context, settings, solution);
}

}  // namespace raywright
