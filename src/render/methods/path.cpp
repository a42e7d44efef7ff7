#include "render/methods/path.h"

#include <utility>

#include "kernel/lights/lamp_sampling.h"
#include "kernel/materials/classic.h"
#include "render/guide.h"
#include "render/lanes/lanes.h"

namespace raywright {
namespace {

class PathMethod final : public Method {
 public:
  PathMethod(const Shot& shot, const RenderSettings& settings)
      : tracing_(shot.tracing), options_(PathOptions::of(settings)) {
    if (options_.lanes != nullptr) guide_ = learn_guide(shot, settings);
    if (guide_) options_.guide = &*guide_;
  }

  std::unique_ptr<Shader> make_shader() override { return std::make_unique<PathTracer>(tracing_, options_); }

 private:
  Tracing& tracing_;
  PathOptions options_;
  std::optional<Guide> guide_;
};

}  // namespace

PathTracer::PathTracer(Tracing& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored)
    : world_(tracing.world),
      options_(options),
      stored_(std::move(stored)),
      walk_(tracing, *this, options.raw),
      shadows_(tracing,
               [this](std::span<const ShadowQueue::Light> arrived) {
                 for (const ShadowQueue::Light& light : arrived) samples_[light.slot].light += light.color;
               }),
      plain_(options.lanes != nullptr && !stored_ ? options.lanes->make_shader(*this) : nullptr) {}

PathTracer::~PathTracer() = default;

void PathTracer::shade(const CameraRays& camera, std::span<Sample> samples) {
  if (samples.empty()) return;
  samples_ = samples;
  const WorldMaterial* medium = medium_at(world_, camera.rays.front().origin);
  for (uint32_t i = 0; i < samples.size(); ++i) {
    if (options_.gathers) medium = medium_at(world_, camera.rays[i].origin);
    walk_.add({{.sampler = camera.samplers[i], .slot = i, .medium = medium}}, camera.rays[i]);
  }
  walk_.run(!options_.gathers);
  shadows_.flush();
}

void PathTracer::step_together(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
                               const std::function<void(size_t)>& alone) {
  if (!plain_) {
    for (size_t i = 0; i < paths.size(); ++i) alone(i);
    return;
  }
  rest_.clear();
  plain_->take(paths, rays, hits, rest_);
  for (const uint32_t i : rest_) alone(i);
  plain_->flush();
}

void PathTracer::escaped(const Path& path, const Ray& ray) {
  if (samples_[path.slot].seen != Sample::Seen::kBackground) add_sky(path, environment_light(path, ray));
}

void PathTracer::at_surface(Path& path, const Ray& ray, const Vertex& vertex) {
  const WorldMaterial& material = *vertex.surface.material;
  Sample& sample = samples_[path.slot];
  note_seen(path, ray, material);
  if (plain_ && material.is_plain && path.is_plain() && path.bounces < options_.bounces)
    return plain_->take(path, ray, vertex);
  if (material.emission != Color{} && (path.bounces > 0 || !options_.gathers))
    add_found(path, emitted_light(path, ray, vertex.surface));
  if (path.guides) set_guides(path, min(path.throughput * vertex.color, Color::all(1)), vertex.frame.z);
  path.throughput *= std::exchange(path.share, Color::all(1));
  if (path.bounces == options_.bounces || path.throughput == Color{}) return;

  const Bsdf bsdf(world_, vertex);
  if (!bsdf.sharp()) {
    path.sharp_so_far = false;
    light_surface(path, vertex, bsdf);
  }
  const Scatter scatter = bsdf.sample(path.pair(Walker::kScatter));
  const bool glass = clear_share(vertex.values(), vertex.color) != Color{};
  if (scatter.in.z > 0 && (glass || bsdf.sharp())) path.lit_through_glass = false;
  path.behind_glass = path.lit_through_glass && glass;
  sample.met_glass = sample.met_glass || (path.guides && glass);
  path.guides = path.guides && bsdf.sharp() && !glass;
  if (scatter.density != kInfinity) path.caustic_share = Color::all(1);
  if (stored_ && bsdf.matte() != Color{} && path.bounces + 1 < options_.bounces)
    take_stored_light(path, vertex, bsdf, scatter);
  walk_.scatter(path, vertex, scatter, path.sharp_so_far);
}

/// A surface that is partly there guides the denoiser whether the path meets it or not, as glass does.
void PathTracer::passing(Path& path, const Vertex& vertex) {
  constexpr float kBarelyThere = 0.05F;
  if (!path.guides || vertex.alpha < kBarelyThere || vertex.alpha == 1) return;
  set_guides(path, min(path.throughput * vertex.color, Color::all(1)), vertex.frame.z);
  path.guides = false;
}

void PathTracer::take_stored_light(Path& path, const Vertex& vertex, const Bsdf& bsdf,
                                   const Scatter& scatter) {
  // Of the direction that the path takes next, the share that is not the matte part's.
  Color rest;
  const Color matte = bsdf.matte() * (std::max(scatter.in.z, 0.0F) * kInvPi / scatter.density);
  for (int i = 0; i < 3; ++i) {
    if (matte[i] < scatter.weight[i] * (1 - rounding_error<float>(8)))
      rest[i] = 1 - matte[i] / scatter.weight[i];
  }
  const int bounces = options_.bounces - path.bounces - 1;
  Color& light = samples_[path.slot].light;
  if (const auto caustics =
          path.caustics_taken_at == 0 ? stored_->caustics(vertex, bsdf, bounces) : std::nullopt) {
    light += path.throughput * *caustics;
    path.caustic_share = rest;
    path.caustics_taken_at = path.bounces + 1;
  } else if (const auto all = stored_->reflected(path, vertex, bsdf, bounces)) {
    light += limited(path.throughput * *all, path.caustics_taken_at == 0 ? 0 : path.bounces + 1);
    path.share = rest;
  }
}

void PathTracer::in_medium(Path& path, Vec3f place) {
  Sample& sample = samples_[path.slot];
  if (sample.seen == Sample::Seen::kBackground) sample.seen = Sample::Seen::kSubject;
  path.sharp_so_far = path.guides = false;
  path.throughput *= std::exchange(path.share, Color::all(1));
  path.caustic_share = Color::all(1);
  path.lit_through_glass = path.behind_glass = !options_.raw;
  path.lit_at = place;
  // The walk itself finds the larger lights.
  sample_lights(path, place, [&](const IncomingLight& light, std::optional<Vec3f> target) {
    if (light.density < (options_.raw ? kInfinity : kSmallLight)) return;
    const float weight = light.density == kInfinity ? 1 : 1 / light.density;
    const Ray ray{place, kInfinity, light.direction};
    shadows_.add(
        target ? ray_to(*target, ray) : ray,
        {limited(path.throughput * light.radiance * (weight * path.refraction_scale * kInvPi / 4), 2),
         path.slot, path.medium, !options_.raw});
  });
}

template <typename Use>
void PathTracer::sample_lights(const Path& path, Vec3f from, const Use& use) const {
  if (world_.environment.sampled())
    use(world_.environment.sample(path.pair(Walker::kEnvironment)), std::nullopt);
  if (!world_.suns.lights.empty()) use(world_.suns.sample(path.pair(Walker::kSun)), std::nullopt);
  const LampTree& tree = world_.lamps;
  if (tree.lamps.empty()) return;
  const auto [lamp, chance] =
      tree.choose_for(from, tree.lamps.size() > 1 ? path.number(Walker::kLampChoice) : 0);
  if (chance == 0) return;
  auto [light, target] = sample_lamp(world_, tree.lamps[lamp], from, path.pair(Walker::kLamp));
  light.scale_chance(chance);
  use(light, target);
}

void PathTracer::light_surface(Path& path, const Vertex& vertex, const Bsdf& bsdf) {
  const bool glass = clear_share(vertex.values(), vertex.color) != Color{};
  const bool passes_glass = options_.lights_pass_glass && !glass;
  sample_lights(path, vertex.surface.just_off(vertex.side),
                [&](const IncomingLight& incoming, std::optional<Vec3f> target) {
                  const bool small = incoming.density >= kSmallLight;
                  const Vec3f in = vertex.frame.to_local(incoming.direction);
                  if (incoming.density == 0 || (small && glass && path.lit_through_glass && in.z < 0)) return;
                  const Color light =
                      limited(path.throughput * weighed(incoming, bsdf.respond(in)), path.bounces + 1);
                  if (!(max_component(light) > 0)) return;
                  const Ray ray = vertex.leave(in, incoming.direction);
                  queue_light(path, target ? ray_to(*target, ray) : ray, light, vertex.medium_towards(in),
                              passes_glass && small);
                });
  if (!passes_glass) return;
  path.lit_through_glass = true;
  path.lit_at = vertex.surface.position;
}

Color PathTracer::environment_light(const Path& path, const Ray& ray) const {
  const IncomingLight sky = world_.environment.along(ray.direction);
  const float counted_below = path.behind_glass ? kSmallLight : kInfinity;
  const Color sky_light =
      sky.density < counted_below ? sky.radiance * mis_weight(path.density, sky.density) : Color{};
  const Color share = path.share_behind_sharp();
  return path.throughput * ((world_.environment.is_soft() ? sky_light : sky_light * share) +
                            share * world_.suns.along(ray.direction, path.density, counted_below));
}

Color PathTracer::emitted_light(const Path& path, const Ray& ray, const SurfacePoint& surface) const {
  const Color light = path.throughput * path.share_behind_sharp() * surface.emission(world_, -ray.direction);
  if (surface.lamp == kNone) return light;
  const auto density_from = [&](Vec3f from) {
    const float distance = length(surface.position - from);
    const float chance = world_.lamps.chance_of(surface.lamp, from);
    return chance > 0 ? chance * lamp_density(world_.lamps.lamps[surface.lamp], from,
                                              (surface.position - from) / distance, distance)
                      : 0;
  };
  if (path.behind_glass && density_from(path.lit_at) >= kSmallLight) return {};
  const float density = path.density == kInfinity ? 0 : density_from(path.last_place);
  return density > 0 ? light * mis_weight(path.density, density) : light;
}

std::unique_ptr<Method> make_path_tracer(const Shot& shot, const RenderSettings& settings) {
  return std::make_unique<PathMethod>(shot, settings);
}

}  // namespace raywright
