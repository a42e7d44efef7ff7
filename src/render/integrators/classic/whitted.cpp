// Whitted's method and ray casting on the CPU, with each level of the recursion as one batch.
#include "render/integrator.h"
#include "render/integrators/classic/lighting.h"
#include "render/shadow_queue.h"

namespace raywright {
namespace {

constexpr size_t kMostBundledLights = 8;

class ClassicTracer final : public IntegratorState, public ClassicSteps<ClassicTracer> {
 public:
  ClassicTracer(TraceContext& tracing, const ClassicRules& rules)
      : ClassicSteps(tracing.world, rules), most_steps_(rules.most_steps()), tracer_(tracing) {
    const auto receive = [this](std::span<const ShadowLight> arrived) {
      for (const ShadowLight& light : arrived) samples_[light.slot].light += light.color;
    };
    const size_t bundled = rules.lights.count() <= kMostBundledLights ? rules.lights.count() : 0;
    shadows_.reserve(bundled + 1);
    for (size_t i = 0; i <= bundled; ++i) shadows_.emplace_back(tracing, receive, i < bundled);
  }

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    samples_ = samples;
    StartMedium start;
    const std::span<const Hit> first = tracer_.nearest_coherent(camera.rays);
    for (uint32_t i = 0; i < samples.size(); ++i) {
      if (!first[i].found()) continue;
      const Medium* medium = start.at(tracer_.world(), camera.rays[i].origin);
      step({.sampler = camera.samplers[i], .slot = i, .medium = medium}, camera.rays[i], first[i]);
    }
    for (int steps = 1; !next_branches_.empty() && steps < most_steps_; ++steps) {
      branches_.swap(next_branches_);
      rays_.swap(next_rays_);
      next_branches_.clear();
      next_rays_.clear();
      const std::span<const Hit> hits = tracer_.nearest(rays_);
      for (size_t i = 0; i < hits.size(); ++i) step(branches_[i], rays_[i], hits[i]);
    }
    next_branches_.clear();
    next_rays_.clear();
    for (ShadowQueue& queue : shadows_) queue.flush();
  }

  // For the steps.
  Sample& sample_at(uint32_t slot) { return samples_[slot]; }
  void add(const Branch& branch, const Ray& ray) {
    next_branches_.push_back(branch);
    next_rays_.push_back(ray);
  }
  void cast_shadow(const Ray& ray, const ShadowLight& light, size_t bundle) {
    shadows_[std::min(bundle, shadows_.size() - 1)].add(ray, light);
  }

 private:
  void step(const Branch& branch, const Ray& ray, const Hit& hit) {
    hit.found() ? arrive(branch, ray, tracer_.surface(ray, hit), hit.t) : escaped(branch, ray);
  }

  int most_steps_;
  Tracer tracer_;
  /// One for each bundle, and the last for the rest.
  std::vector<ShadowQueue> shadows_;
  std::span<Sample> samples_;
  std::vector<Branch> branches_, next_branches_;
  std::vector<Ray> rays_, next_rays_;
};

class ClassicIntegrator final : public Integrator {
 public:
  ClassicIntegrator(const RenderContext& context, const RenderSettings& settings)
      : tracing_(context.tracing),
        rules_(classic_rules(context.tracing.world, context.ambient, settings, storage_)) {}

  std::unique_ptr<IntegratorState> make_state() override {
    return std::make_unique<ClassicTracer>(tracing_, rules_);
  }

 private:
  TraceContext& tracing_;
  Storage storage_;
  ClassicRules rules_;
};

}  // namespace

std::unique_ptr<Integrator> make_classic_tracer(const RenderContext& context,
                                                const RenderSettings& settings) {
  return std::make_unique<ClassicIntegrator>(context, settings);
}

}  // namespace raywright
