#include "render/advice.h"

#include "kernel/bsdf.h"
#include "render/integrators/forward/sources.h"

namespace raywright {
namespace {

/// Of the light that lands anywhere, the share that comes from a light of no size and lands on a perfect
/// mirror or, if `or_glass`, on smooth glass. No ray from the eye can find the light behind that.
float share_behind_mirrors(const RenderContext& context, bool or_glass) {
  constexpr uint32_t kRays = 1024;
  const World& world = context.tracing.world;
  const auto is_specular = [&](const WorldMaterial& material) {
    return Ggx{square(material.bsdf_traits().roughness.value)}.smooth();
  };
  const bool has_sizeless_light =
      std::ranges::any_of(world.emitters.emitters,
                          [](const Emitter& own) { return std::holds_alternative<PointEmitter>(own); }) ||
      std::ranges::count(world.suns.lights, 0, &SunLight::depth) > 0;
  if (!has_sizeless_light || std::ranges::none_of(world.materials, is_specular)) return 0;
  // Unaimed, each ray stands for as much light as any other.
  const LightSources sources(world, probe_view(context), /*aims=*/false);
  std::vector<Ray> rays;
  std::vector<bool> sizeless;
  for (uint32_t i = 0; i < kRays; ++i) {
    const LightSources::Start start = sources.start(Sampler(0, i, 0));
    if (start.power == Color{}) continue;
    rays.push_back(start.ray);
    sizeless.push_back(start.point != nullptr ||
                       std::ranges::any_of(world.suns.lights, [&](const SunLight& sun) {
                         return sun.depth == 0 && sun.axes.z == -start.ray.direction;
                       }));
  }
  Tracer tracer(context.tracing);
  const std::span<const Hit> hits = tracer.nearest(rays);
  float landed = 0;
  float hidden = 0;
  for (size_t i = 0; i < rays.size(); ++i) {
    if (!hits[i].found()) continue;
    landed += 1;
    const Vertex vertex(world, tracer.surface(rays[i], hits[i]), rays[i].direction);
    if (sizeless[i] && (or_glass || !vertex.is(MaterialTrait::kRefracting)) && Bsdf(vertex).is_delta())
      hidden += 1;
  }
  return landed > 0 ? hidden / landed : 0;
}

}  // namespace

std::optional<std::string> method_advice(const RenderContext& context, const RenderSettings& settings) {
  if (settings.pass != Pass::kPicture) return std::nullopt;
  if (settings.method == MethodKind::kLight && probe_view(context).specular.radius > 0) {
    return "paths from the lights cannot reach the eye through a mirror or smooth glass, so those are black; "
           "use --method photon";
  }
  const bool from_the_eye = settings.method == MethodKind::kPath ||
                            settings.method == MethodKind::kRadiosity ||
                            settings.method == MethodKind::kWhitted;
  if (from_the_eye && share_behind_mirrors(context, settings.raw) > 0.6F) {
    return "most of the light comes from a point or a sun by way of a mirror or glass, which this method "
           "cannot follow; use --method photon";
  }
  return std::nullopt;
}

}  // namespace raywright
