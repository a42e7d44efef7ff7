// Path tracing (Kajiya 1986). Each vertex samples each family of lights and its material, and these are
// weighed by multiple importance sampling (Veach and Guibas 1995).
#pragma once

#include "kernel/lights/lamp_sampling.h"
#include "kernel/transport/sample.h"
#include "kernel/transport/shadow.h"
#include "kernel/transport/walk.h"

namespace raywright {

/// A light that is sampled more densely than this, for each steradian, is small enough to pass glass.
inline constexpr float kSmallLight = 100;

/// What a surface sends on of a sample of a light, weighed against finding that by scattering.
template <typename F>
RW_KERNEL Vec3<F> weighed(const IncomingLightOf<F>& incoming, const ResponseOf<F>& response) {
  return response.value * incoming.radiance *
         pick(incoming.density == kInfinity, F(1),
              mis_weight(incoming.density, response.density) / incoming.density);
}

struct PathRules {
  int bounces;
  bool raw;
  float exposure;
  /// Lets small lights shine straight through glass, behind which paths would seldom or never find them.
  bool lights_pass_glass;
  /// For rays that gather light and are not the eye's: they are scattered, and ignore the glow of what they
  /// first hit.
  bool gathers = false;

  /// Unless the picture is raw, light that has `bounced` is held down. That stops fireflies.
  template <typename F>
  RW_KERNEL Vec3<F> limited(Vec3<F> light, Like<bool, F> bounced) const {
    constexpr float kBrightest = 12;
    const F brightness = max_component(light) * exposure;
    const auto too_bright = bounced && brightness > kBrightest;
    return raw || !any(too_bright) ? light : light * pick(too_bright, kBrightest / brightness, F(1));
  }
};

struct EyePath : Walker {
  /// How much of it counts once it has seen whether its next surface glows.
  Color share = Color::all(1);
  /// How much a light counts that it finds behind mirrors and glass, and the bounce after which that holds.
  Color caustic_share = Color::all(1);
  uint16_t caustics_taken_at = 0;
  /// Whether it has met only sharp surfaces.
  bool sharp_so_far = true;
  /// Whether it has met only mirrors, so that the denoiser's guides are still to be taken. Behind glass
  /// chance would pick them, and the denoiser would keep that noise as detail.
  bool guides = true;
  /// Whether the lights that pass glass were sampled at a vertex with only glass since, where that was, and
  /// whether the path has crossed any glass since. If it has, it must not count those lights again.
  bool lit_through_glass = false, behind_glass = false;
  Vec3f lit_at{};

  /// Whether its past asks for no special care.
  RW_KERNEL bool is_plain() const { return medium == nullptr && !behind_glass; }
  RW_KERNEL Color share_behind_sharp() const {
    return bounces > caustics_taken_at ? caustic_share : Color::all(1);
  }
};

/// A walk's visitor. Self keeps the queues, and has walk(), sample_at(slot) and cast_shadow(ray, light).
template <typename Self>
class PathSteps {
 public:
  RW_KERNEL PathSteps(const World& world, const PathRules& rules) : world_(world), rules_(rules) {}

  RW_KERNEL const World& world() const { return world_; }

  /// Self may hide these two: to deal with a surface in some quicker way, and to add light that it knows of.
  RW_KERNEL static bool takes_over(EyePath& /*path*/, const Ray& /*ray*/, const Vertex& /*vertex*/) {
    return false;
  }
  RW_KERNEL static void before_scattering(EyePath& /*path*/, const Vertex& /*vertex*/, const Bsdf& /*bsdf*/,
                                          const Scatter& /*scatter*/) {}

  RW_KERNEL void escaped(const EyePath& path, const Ray& ray) {
    if (sample_of(path).seen != Sample::Seen::kBackground) add_sky(path, environment_light(path, ray));
  }

  RW_KERNEL void at_surface(EyePath& path, const Ray& ray, const Vertex& vertex) {
    const WorldMaterial& material = *vertex.surface.material;
    Sample& sample = sample_of(path);
    note_seen(path, ray, material);
    if (self().takes_over(path, ray, vertex)) return;
    if (material.emission != Color{} && (path.bounces > 0 || !rules_.gathers))
      add_found(path, emitted_light(path, ray, vertex.surface));
    if (path.guides) set_guides(path, min(path.throughput * vertex.color, Color::all(1)), vertex.frame.z);
    path.throughput *= std::exchange(path.share, Color::all(1));
    if (path.bounces == rules_.bounces || path.throughput == Color{}) return;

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
    self().before_scattering(path, vertex, bsdf, scatter);
    self().walk().scatter(path, vertex, scatter, path.sharp_so_far);
  }

  /// A surface that is partly there guides the denoiser whether the path meets it or not, as glass does.
  RW_KERNEL void passing(EyePath& path, const Vertex& vertex) {
    constexpr float kBarelyThere = 0.05F;
    if (!path.guides || vertex.alpha < kBarelyThere || vertex.alpha == 1) return;
    set_guides(path, min(path.throughput * vertex.color, Color::all(1)), vertex.frame.z);
    path.guides = false;
  }

  RW_KERNEL void in_medium(EyePath& path, Vec3f place) {
    Sample& sample = sample_of(path);
    if (sample.seen == Sample::Seen::kBackground) sample.seen = Sample::Seen::kSubject;
    path.sharp_so_far = path.guides = false;
    path.throughput *= std::exchange(path.share, Color::all(1));
    path.caustic_share = Color::all(1);
    path.lit_through_glass = path.behind_glass = !rules_.raw;
    path.lit_at = place;
    // The walk itself finds the larger lights.
    sample_lights(path, place, [&](const IncomingLight& light, std::optional<Vec3f> target) {
      if (light.density < (rules_.raw ? kInfinity : kSmallLight)) return;
      const float weight = light.density == kInfinity ? 1 : 1 / light.density;
      const Ray ray{place, kInfinity, light.direction};
      self().cast_shadow(
          target ? ray_to(*target, ray) : ray,
          {limited(path.throughput * light.radiance * (weight * path.refraction_scale * kInvPi / 4), 2),
           path.slot, path.medium, !rules_.raw});
    });
  }

  /// At each surface up to the second.
  RW_KERNEL void note_seen(const EyePath& path, const Ray& ray, const WorldMaterial& material) {
    Sample& sample = sample_of(path);
    if (sample.seen == Sample::Seen::kBackground) {
      sample.seen = material.catches_shadows ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    } else if (sample.seen == Sample::Seen::kShadowCatcher && path.bounces == 1) {
      sample.unshadowed += environment_light(path, ray);
    }
  }

  RW_KERNEL void set_guides(const EyePath& path, Color albedo, Vec3f normal) {
    sample_of(path).albedo = albedo;
    sample_of(path).normal = normal;
  }

  RW_KERNEL void queue_light(const EyePath& path, const Ray& ray, Color light, const WorldMaterial* medium,
                             bool passes_glass) {
    if (path.bounces == 0) sample_of(path).unshadowed += light;
    self().cast_shadow(ray, {light, path.slot, medium, passes_glass});
  }

  RW_KERNEL void add_sky(const EyePath& path, Color light) {
    Sample& sample = sample_of(path);
    if (sample.seen == Sample::Seen::kBackground) return;
    add_found(path, light);
    if (path.guides) sample.albedo = min(light, Color::all(1));
  }

 protected:
  RW_KERNEL Color limited(Color light, int bounces) const { return rules_.limited(light, bounces > 1); }

 private:
  /// Calls `use(light, target)` with one sample of each family of lights. Only a lamp has a target.
  template <typename Use>
  RW_KERNEL void sample_lights(const EyePath& path, Vec3f from, const Use& use) const {
    if (world_.environment.sampled())
      use(world_.environment.sample(path.pair(Walker::kEnvironment)), std::optional<Vec3f>());
    if (!world_.suns.lights.empty()) use(world_.suns.sample(path.pair(Walker::kSun)), std::optional<Vec3f>());
    const LampTree& tree = world_.lamps;
    if (tree.lamps.empty()) return;
    const auto [lamp, chance] =
        tree.choose_for(from, tree.lamps.size() > 1 ? path.number(Walker::kLampChoice) : 0);
    if (chance == 0) return;
    auto [light, target] = sample_lamp(world_, tree.lamps[lamp], from, path.pair(Walker::kLamp));
    light.scale_chance(chance);
    use(light, target);
  }

  RW_KERNEL void light_surface(EyePath& path, const Vertex& vertex, const Bsdf& bsdf) {
    const bool glass = clear_share(vertex.values(), vertex.color) != Color{};
    const bool passes_glass = rules_.lights_pass_glass && !glass;
    sample_lights(path, vertex.surface.just_off(vertex.side),
                  [&](const IncomingLight& incoming, std::optional<Vec3f> target) {
                    const bool small = incoming.density >= kSmallLight;
                    const Vec3f in = vertex.frame.to_local(incoming.direction);
                    if (incoming.density == 0 || (small && glass && path.lit_through_glass && in.z < 0))
                      return;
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

  RW_KERNEL Color environment_light(const EyePath& path, const Ray& ray) const {
    const IncomingLight sky = world_.environment.along(ray.direction);
    const float counted_below = path.behind_glass ? kSmallLight : kInfinity;
    const Color sky_light =
        sky.density < counted_below ? sky.radiance * mis_weight(path.density, sky.density) : Color{};
    const Color share = path.share_behind_sharp();
    return path.throughput * ((world_.environment.is_soft() ? sky_light : sky_light * share) +
                              share * world_.suns.along(ray.direction, path.density, counted_below));
  }

  RW_KERNEL Color emitted_light(const EyePath& path, const Ray& ray, const SurfacePoint& surface) const {
    const Color light =
        path.throughput * path.share_behind_sharp() * surface.emission(world_, -ray.direction);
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

  RW_KERNEL void add_found(const EyePath& path, Color light) {
    Sample& sample = sample_of(path);
    sample.light += limited(light, rules_.gathers ? path.bounces + 1 : path.sharp_so_far ? 0 : path.bounces);
    if (path.bounces == 1) sample.unshadowed += light;
  }

  RW_KERNEL Self& self() { return static_cast<Self&>(*this); }
  RW_KERNEL Sample& sample_of(const EyePath& path) { return self().sample_at(path.slot); }

  const World& world_;
  PathRules rules_;
};

}  // namespace raywright
