// The albedo, normal and depth passes: facts about the first surface that a ray meets.
#include "kernel/vertex.h"
#include "render/method.h"

namespace raywright {
namespace {

class PassReader final : public Method {
 public:
  PassReader(Tracer& tracer, const RenderSettings& settings)
      : tracer_(tracer), world_(tracer.world()), settings_(settings) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    for (size_t i = 0; i < samples.size(); ++i) {
      if (!camera.hits[i].found()) continue;
      const SurfacePoint surface = tracer_.surface(camera.rays[i], camera.hits[i]);
      if (surface.material->catches_shadows && settings_.cut_out) continue;
      samples[i] = {.seen = Sample::Seen::kSubject, .light = read(surface, camera.rays[i], camera.hits[i])};
    }
  }

 private:
  Color read(const SurfacePoint& surface, const Ray& ray, const Hit& hit) const {
    switch (settings_.pass) {
      case Pass::kNormal:
        return dot(surface.normal, ray.direction) < 0 ? surface.shading_normal : -surface.shading_normal;
      case Pass::kDepth: return Color::all(hit.t);
      default: return surface.color(world_);
    }
  }

  Tracer& tracer_;
  const World& world_;
  const RenderSettings& settings_;
};

}  // namespace

std::unique_ptr<Method> make_pass_reader(Tracer& tracer, const RenderSettings& settings) {
  return std::make_unique<PassReader>(tracer, settings);
}

}  // namespace raywright
