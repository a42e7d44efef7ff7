// The albedo, normal and depth passes: facts about the first surface that a ray meets.
#include "render/integrators/passes.h"

#include "render/walk.h"

namespace raywright {
namespace {

class PassReader final : public IntegratorState {
 public:
  PassReader(const RenderContext& context, const RenderSettings& settings)
      : view_(context.view),
        settings_(settings),
        walk_(context.tracing, *this, /*exact=*/true, /*from_camera=*/true) {
    walk_.ignore_media();
  }

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    rays_ = camera.rays;
    samples_ = samples;
    for (uint32_t i = 0; i < samples.size(); ++i)
      walk_.add({.sampler = camera.samplers[i], .slot = i}, camera.rays[i]);
    walk_.run();
  }

  void at_surface(const PathState& path, const Ray& ray, const Vertex& vertex) {
    // Depth is to an exact surface, and not to its facet.
    const Vec3f eye = view_.start_of(rays_[path.slot]) - ray.direction * vertex.surface.exact_shift;
    samples_[path.slot] = read_pass(settings_, vertex, eye);
  }
  static void passing(const PathState& /*path*/, const Vertex& /*vertex*/) {}
  static void in_medium(const PathState& /*path*/, Vec3f /*place*/, const Phase& /*phase*/) {}
  static void escaped(const PathState& /*path*/, const Ray& /*ray*/) {}

 private:
  View view_;
  const RenderSettings& settings_;
  Walk<PassReader, PathState> walk_;
  std::span<const Ray> rays_;
  std::span<Sample> samples_;
};

class PassIntegrator final : public Integrator {
 public:
  PassIntegrator(const RenderContext& context, const RenderSettings& settings)
      : context_(context), settings_(settings) {}

  std::unique_ptr<IntegratorState> make_state() override {
    return std::make_unique<PassReader>(context_, settings_);
  }

 private:
  RenderContext context_;
  const RenderSettings& settings_;
};

}  // namespace

Sample read_pass(const RenderSettings& settings, const Vertex& vertex, Vec3f eye) {
  if (vertex.surface.material->catches_shadows && settings.cut_out) return {};
  Color value = vertex.color;
  if (settings.pass == Pass::kNormal) value = vertex.frame.z;
  if (settings.pass == Pass::kDepth) value = Color::all(length(vertex.surface.position - eye));
  return {.seen = Sample::Seen::kSubject, .light = value};
}

std::unique_ptr<Integrator> make_pass_reader(const RenderContext& context, const RenderSettings& settings) {
  return std::make_unique<PassIntegrator>(context, settings);
}

}  // namespace raywright
