// One step of Whitted's recursive ray tracing (1980); and ray casting (Appel 1968), which is its first step
// without the shadows.
#pragma once

#include "kernel/integrator/sample.h"
#include "kernel/integrator/shadow.h"
#include "kernel/light/classic_lights.h"
#include "math/sobol.h"

namespace raywright {

struct ClassicRules {
  ClassicLights lights;
  int bounces;
  bool raw;
  bool casts_only;

  /// Going through a hole is a step too.
  RW_KERNEL int most_steps() const {
    constexpr int kMostHoles = 256;
    return 1 + bounces + kMostHoles;
  }
};

/// One ray of a sample's tree.
struct Branch {
  Sampler sampler;
  uint32_t slot = 0;
  Color weight = Color::all(1);
  const Medium* medium = nullptr;
  int bounces = 0;
  /// Tells the branches of one sample apart.
  uint32_t key = 0;

  RW_KERNEL float random_number() { return sampler.number(kFirstFreeDimension + key++); }
};

/// Self keeps the queues, and has add(branch, ray), sample_at(slot) and cast_shadow(ray, light, bundle).
/// Shadow rays with the same bundle, unless that is SIZE_MAX, go from first surfaces to one light.
template <typename Self>
class ClassicSteps {
 public:
  /// Both must outlive this.
  RW_KERNEL ClassicSteps(const World& world, const ClassicRules& rules) : world_(world), rules_(rules) {}

  RW_KERNEL void escaped(const Branch& branch, const Ray& ray) {
    Sample& sample = self().sample_at(branch.slot);
    if (sample.seen == Sample::Seen::kBackground) {
      // To the film, what a medium takes from the background is a shadow on it.
      if (branch.weight != Color::all(1))
        sample = {.seen = Sample::Seen::kShadowCatcher,
                  .light = branch.weight,
                  .unshadowed = Color::all(1),
                  .is_noisy = sample.is_noisy};
      return;
    }
    sample.light += branch.weight * (world_.environment.along(ray.direction).radiance +
                                     world_.suns.along(ray.direction, kInfinity));
  }

  RW_KERNEL void arrive(Branch branch, const Ray& ray, const SurfacePoint& surface, float distance) {
    Vertex vertex(world_, surface, ray.direction, branch.medium);
    if (rules_.raw) vertex.surface.sag = 0;
    const bool is_in_smoke = vertex.medium != nullptr && vertex.medium->grids != nullptr;
    if (vertex.medium != nullptr) {
      branch.weight *= is_in_smoke ? transmittance(vertex.medium, {ray.origin, distance, ray.direction})
                                   : transmittance(vertex.medium->absorption, distance);
    }
    Sample& sample = self().sample_at(branch.slot);
    sample.is_noisy = sample.is_noisy || is_in_smoke || is_left_to_chance(vertex);
    vertex.cull(branch.bounces == 0);
    if (vertex.may_let_pass() && vertex.lets_pass(branch.random_number())) {
      branch.medium = vertex.far_medium;
      return self().add(branch, vertex.surface.ray_through(ray.direction, ray.t_max - distance));
    }
    const bool first = sample.seen == Sample::Seen::kBackground;
    if (first)
      sample.seen =
          vertex.surface.material->catches_shadows ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    if (rules_.casts_only) {
      sample.unshadowed = rules_.lights.shade_alone(vertex);
      sample.light = branch.weight * sample.unshadowed;
      return;
    }
    if (branch.bounces == rules_.bounces) {
      sample.light += branch.weight * vertex.surface.emission(world_, -ray.direction);
      return;
    }
    const ClassicTerms terms = classic_terms(vertex);
    const Color unshadowed = light(branch, vertex, terms, sample);
    if (first) sample.unshadowed = unshadowed / max(branch.weight, Color::all(kLeastToGoOn));
    if (terms.mirror != Color{} || terms.clear != Color{}) fork(branch, vertex, terms);
  }

 private:
  /// A ray that carries less than this does not fork but takes one way by chance, so that glass cannot make
  /// the tree of rays explode. One that carries less than the second ends.
  static constexpr float kLeastToFork = 1.0F / 64;
  static constexpr float kLeastToGoOn = 1.0F / 2048;

  /// Returns what the surface would show with no shadows.
  RW_KERNEL Color light(const Branch& branch, const Vertex& vertex, const ClassicTerms& terms,
                        Sample& sample) {
    Color total = branch.weight * rules_.lights.ambient_shade(vertex, terms);
    sample.light += total;
    rules_.lights.for_each_light(vertex.surface.position, [&](const ClassicLights::Light& light) {
      const Vec3f in = vertex.frame.to_local(light.direction);
      const Color color = branch.weight * light.irradiance * terms.reflected(vertex.out, in);
      if (color == Color{}) return;
      total += color;
      if (!light.casts_shadows) {
        sample.light += color;
        return;
      }
      const Ray ray = vertex.leave(in, light.direction);
      self().cast_shadow(light.target ? ray_to(*light.target, ray) : ray,
                         {color, branch.slot, vertex.medium_towards(in), !rules_.raw,
                          light.stands_in ? kToStandIn : kToLight},
                         branch.bounces == 0 ? light.number : SIZE_MAX);
    });
    return total;
  }

  RW_KERNEL void fork(Branch branch, const Vertex& vertex, const ClassicTerms& terms) {
    const Refraction bent = terms.clear == Color{} ? Refraction{1, 0} : refraction(vertex.out.z, vertex.eta);
    Color reflected = branch.weight * (terms.mirror + terms.clear * bent.reflectance);
    Color refracted = branch.weight * terms.clear * (1 - bent.reflectance);
    if (refracted != Color{} && max_component(branch.weight) < kLeastToFork) {
      const float chance = share_of(max_component(reflected), max_component(refracted));
      const bool reflects = branch.random_number() < chance;
      reflected = reflects ? reflected / chance : Color{};
      refracted = reflects ? Color{} : refracted / (1 - chance);
    }
    const auto go = [&](Color weight, Vec3f in, uint32_t way) {
      if (max_component(weight) < kLeastToGoOn) return;
      self().add({branch.sampler, branch.slot, weight, vertex.medium_towards(in), branch.bounces + 1,
                  hash(branch.key, way)},
                 vertex.leave(in, vertex.frame.to_world(in)));
    };
    go(reflected, mirrored(vertex.out), 1);
    go(refracted, bent.direction(vertex.out, {0, 0, 1}, vertex.eta), 2);
  }

  RW_KERNEL Self& self() { return static_cast<Self&>(*this); }

  const World& world_;
  const ClassicRules& rules_;
};

}  // namespace raywright
