// Path tracing (Kajiya 1986), a bounce at a time over a whole batch. Each vertex samples each family of
// lights and its material, and these are weighed by multiple importance sampling (Veach and Guibas 1995).
#include <vector>

#include "kernel/lights/lamp_sampling.h"
#include "kernel/shading.h"
#include "render/method.h"

namespace raywright {
namespace {

/// Unless the picture is raw, light that has bounced counts for at most this, as exposed. That stops
/// fireflies.
constexpr float kBrightestBounce = 12;

/// Russian roulette starts after this many bounces, and spares paths that carry at least this much.
constexpr int kBouncesBeforeRoulette = 2;
constexpr float kSafeThroughput = 0.5F;

enum Dimension : uint8_t {
  kEnvironment,
  kSun,
  kLampChoice,
  kLamp,
  kScatter,
  kRoulette,
  kDimensionsPerBounce
};

struct Path {
  Color throughput = Color::all(1);
  /// Of the direction that it last took.
  float density = kInfinity;
  /// Undoes the change in radiance between media, which says nothing about the path's worth.
  float refraction_scale = 1;
  uint32_t sample = 0;
  /// Whether it has met only sharp surfaces, so that the denoiser's guides are still to be taken.
  bool sharp_so_far = true;
};

struct ShadowedLight {
  Color light;
  uint32_t sample;
};

class PathTracer final : public Method {
 public:
  PathTracer(Tracer& tracer, const RenderSettings& settings)
      : tracer_(tracer), world_(tracer.world()), settings_(settings) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    samplers_ = camera.samplers;
    samples_ = samples;
    bounces_ = 0;
    for (uint32_t i = 0; i < samples.size(); ++i) {
      if (camera.hits[i].found()) arrive({.sample = i}, camera.rays[i], camera.hits[i]);
    }
    while (true) {
      trace_shadows();
      if (next_paths_.empty()) return;
      ++bounces_;
      trace_bounces();
    }
  }

 private:
  void trace_shadows() {
    const std::span<const uint8_t> blocked = tracer_.occluded(shadow_rays_);
    for (size_t i = 0; i < blocked.size(); ++i) {
      samples_[shadowed_[i].sample].light += shadowed_[i].light * static_cast<float>(1 - blocked[i]);
    }
    shadow_rays_.clear();
    shadowed_.clear();
  }

  void trace_bounces() {
    paths_.swap(next_paths_);
    rays_.swap(next_rays_);
    next_paths_.clear();
    next_rays_.clear();
    const std::span<const Hit> hits = tracer_.nearest(rays_);
    for (size_t i = 0; i < paths_.size(); ++i) {
      const Path& path = paths_[i];
      Sample& sample = samples_[path.sample];
      const bool from_catcher = bounces_ == 1 && sample.seen == Sample::Seen::kShadowCatcher;
      if (hits[i].found()) {
        if (from_catcher) sample.unshadowed += environment_light(path, rays_[i]);
        arrive(path, rays_[i], hits[i]);
      } else {
        const Color light = limited(environment_light(path, rays_[i]), path, bounces_);
        sample.light += light;
        if (from_catcher) sample.unshadowed += light;
        if (path.sharp_so_far) sample.albedo = min(light, Color::all(1));
      }
    }
  }

  Color environment_light(const Path& path, const Ray& ray) const {
    const IncomingLight sky = world_.environment.along(ray.direction);
    return path.throughput * (sky.radiance * mis_weight(path.density, sky.density) +
                              world_.suns.along(ray.direction, path.density));
  }

  Color emitted_light(const Path& path, const Ray& ray, const Hit& hit, const SurfacePoint& surface) const {
    const Color light = path.throughput * surface.emission(-ray.direction);
    if (path.density == kInfinity || surface.lamp == kNone) return light;
    const float density = lamp_density(world_.lamps.lamps[surface.lamp], ray.origin, ray.direction, hit.t);
    const float chance = world_.lamps.chance_of(surface.lamp, ray.origin);
    return chance > 0 ? light * mis_weight(path.density, density * chance) : light;
  }

  Color limited(Color light, const Path& path, int bounces) const {
    if (settings_.raw || bounces <= 1 || path.sharp_so_far) return light;
    const float brightness = max_component(light) * settings_.exposure;
    return brightness > kBrightestBounce ? light * (kBrightestBounce / brightness) : light;
  }

  void arrive(Path path, const Ray& ray, const Hit& hit) {
    SurfacePoint surface = tracer_.surface(ray, hit);
    if (settings_.raw) surface.sag = 0;
    const ShadingPoint point(surface, -ray.direction);
    const WorldMaterial& material = *surface.material;
    Sample& sample = samples_[path.sample];
    if (bounces_ == 0)
      sample.seen = material.catches_shadows ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    if (point.side < 0 && material.absorption != Color{}) {
      const Color depth = material.absorption * hit.t;
      path.throughput *= {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
    }
    if (material.emission != Color{})
      sample.light += limited(emitted_light(path, ray, hit, surface), path, bounces_);

    const Color color = surface.color(world_);
    if (path.sharp_so_far) {
      sample.albedo = min(path.throughput * path.refraction_scale * color, Color::all(1));
      sample.normal = point.frame.z;
    }
    if (bounces_ == settings_.bounces) return;
    with_bsdf(world_, point, color, [&](const auto& bsdf) {
      if (!bsdf.sharp()) {
        path.sharp_so_far = false;
        sample_lights(path, point, bsdf);
      }
      carry_on(path, point, bsdf.sample(samplers_[path.sample].pair(dimension(kScatter))));
    });
  }

  template <typename Bsdf>
  void sample_lights(const Path& path, const ShadingPoint& point, const Bsdf& bsdf) {
    const Sampler& sampler = samplers_[path.sample];
    if (world_.environment.sampled())
      connect(path, point, bsdf, world_.environment.sample(sampler.pair(dimension(kEnvironment))));
    if (!world_.suns.lights.empty())
      connect(path, point, bsdf, world_.suns.sample(sampler.pair(dimension(kSun))));
    if (world_.lamps.lamps.empty()) return;
    const Vec3f from = point.surface.just_off(point.side);
    const auto [lamp, chance] = world_.lamps.choose_for(
        from, world_.lamps.lamps.size() > 1 ? sampler.number(dimension(kLampChoice)) : 0);
    if (chance == 0) return;
    auto [light, target] =
        sample_lamp(world_, world_.lamps.lamps[lamp], from, sampler.pair(dimension(kLamp)));
    light.scale_chance(chance);
    if (!connect(path, point, bsdf, light)) return;
    Ray& ray = shadow_rays_.back();
    ray = {ray.origin, 1, target - ray.origin};
  }

  /// Queues a shadow ray, unless the light could bring nothing.
  template <typename Bsdf>
  bool connect(const Path& path, const ShadingPoint& point, const Bsdf& bsdf, const IncomingLight& incoming) {
    if (incoming.density == 0) return false;
    const Vec3f in = point.frame.to_local(incoming.direction);
    const Response response = bsdf.respond(in);
    const float weight =
        incoming.density == kInfinity ? 1 : mis_weight(incoming.density, response.density) / incoming.density;
    const Color light =
        limited(path.throughput * response.value * incoming.radiance * weight, path, bounces_ + 1);
    if (!(max_component(light) > 0)) return false;
    if (bounces_ == 0) samples_[path.sample].unshadowed += light;
    shadow_rays_.push_back(point.leave(in, incoming.direction));
    shadowed_.push_back({light, path.sample});
    return true;
  }

  void carry_on(Path path, const ShadingPoint& point, const Scatter& scatter) {
    path.throughput *= scatter.weight;
    path.density = scatter.density;
    if (scatter.in.z < 0) {
      const float eta_squared = square(point.surface.material->ior);
      path.refraction_scale *= point.side > 0 ? eta_squared : 1 / eta_squared;
    }
    const float worth = max_component(path.throughput) * path.refraction_scale;
    if (!(worth > 0)) return;
    if (bounces_ >= kBouncesBeforeRoulette && worth < kSafeThroughput && !path.sharp_so_far) {
      const float survival = worth / kSafeThroughput;
      if (samplers_[path.sample].number(dimension(kRoulette)) >= survival) return;
      path.throughput *= 1 / survival;
    }
    next_paths_.push_back(path);
    next_rays_.push_back(point.leave(scatter.in, point.frame.to_world(scatter.in)));
  }

  uint32_t dimension(Dimension which) const {
    return CameraRays::kFirstFreeDimension + bounces_ * kDimensionsPerBounce + which;
  }

  Tracer& tracer_;
  const World& world_;
  const RenderSettings& settings_;
  std::span<const Sampler> samplers_;
  std::span<Sample> samples_;
  /// How often the paths in hand have scattered.
  int bounces_ = 0;
  std::vector<Path> paths_, next_paths_;
  std::vector<Ray> rays_, next_rays_, shadow_rays_;
  std::vector<ShadowedLight> shadowed_;
};

}  // namespace

std::unique_ptr<Method> make_path_tracer(Tracer& tracer, const RenderSettings& settings) {
  return std::make_unique<PathTracer>(tracer, settings);
}

}  // namespace raywright
