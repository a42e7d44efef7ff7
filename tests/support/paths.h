// Path tracing with the instruction set and the guide that the test chooses.
#pragma once

#include "render/integrators/path.h"
#include "render/scheduler.h"
#include "render/simd/kernels.h"

namespace raywright {

inline Film film_with(const RenderContext& context, const RenderSettings& settings, const CpuKernels& kernels,
                      const Guide& guide = {}, std::optional<float> roulette_threshold = {}) {
  class Paths final : public Integrator {
   public:
    Paths(TraceContext& tracing, const PathOptions& options, const CpuKernels& kernels)
        : tracing_(tracing), options_(options), kernels_(kernels) {}
    std::unique_ptr<IntegratorState> make_state() override {
      return kernels_.make_path_tracer(tracing_, options_);
    }

   private:
    TraceContext& tracing_;
    PathOptions options_;
    const CpuKernels& kernels_;
  };
  PathOptions options = PathOptions::of(settings, ray_cone(context.view, settings));
  options.guide = guide;
  options.fixed_roulette_threshold = roulette_threshold;
  Paths method(context.tracing, options, kernels);
  return render_film(context, method, settings);
}

}  // namespace raywright
