// One step of a random walk of light, from the eye or from the lights.
#pragma once

#include "kernel/materials/bsdf.h"
#include "kernel/media.h"
#include "math/sobol.h"

namespace raywright {

struct Walker {
  /// The numbers that each step may draw.
  enum Dimension : uint8_t {
    kEnvironment,
    kSun,
    kLampChoice,
    kLamp,
    kScatter,
    kFreePath,
    kHole,
    kRoulette,
    kCount
  };
  /// Those before are for starting a walk.
  static constexpr uint32_t kFirstDimension = 8;

  Sampler sampler;
  /// The caller's own, to know it again.
  uint32_t slot = 0;
  /// Starts at 1.
  Color throughput = Color::all(1);
  /// What it is travelling through; null is air.
  const WorldMaterial* medium = nullptr;
  /// Where it last scattered, and the density of the direction that it took there.
  Vec3f last_place{};
  float density = kInfinity;
  /// Undoes the change in radiance between media, which says nothing about its worth.
  float refraction_scale = 1;
  /// Likewise undoes the weights of guiding.
  float steering = 1;
  /// How often it has scattered at a surface, and how often anything has happened to it.
  uint16_t bounces = 0, steps = 0;

  template <typename U>
  RW_KERNEL static U dimension(U steps, Dimension which) {
    return steps * uint32_t{kCount} + (kFirstDimension + which);
  }

  RW_KERNEL Vec2f pair(Dimension which) const { return sampler.pair(dimension<uint32_t>(steps, which)); }
  RW_KERNEL float number(Dimension which) const { return sampler.number(dimension<uint32_t>(steps, which)); }
};

inline constexpr uint32_t kBouncesBeforeRoulette = 2;
/// Only a walk through a thick white medium gets this far.
inline constexpr uint32_t kMostSteps = 8192;

/// Roulette spares paths that carry at least this much. Where few of a batch go on, ending them would save
/// little time, and only add noise.
inline float safe_throughput(size_t going, size_t started) {
  constexpr float kMostAtRisk = 0.6F, kLeastAtRisk = 0.1F;
  return std::max(kMostAtRisk * static_cast<float>(going) / static_cast<float>(started), kLeastAtRisk);
}

/// Deals with media, holes and Russian roulette. Path derives from Walker.
///
/// Self keeps the queue, and has add(path, ray) and visitor(). The visitor hears of the rest:
/// at_surface(path, ray, vertex), which may call scatter(); in_medium(path, place); and passing(path,
/// vertex), for holes.
template <typename Self, typename Path>
class WalkSteps {
 public:
  /// With `exact`, rays leave from the facets themselves, and not from the curved surface that they suggest.
  RW_KERNEL WalkSteps(const World& world, bool exact) : world_(world), exact_(exact) {}

  /// Takes what safe_throughput gives.
  RW_KERNEL void spare_from(float throughput) { safe_throughput_ = throughput; }

  /// In Russian roulette, for a path whose throughput is at most `worth`.
  template <typename F>
  RW_KERNEL F chance_to_survive(F worth) const {
    return min(worth * (1 / safe_throughput_), F(1));
  }

  /// `spared` puts off roulette.
  RW_KERNEL void scatter(Path& path, const Vertex& vertex, const Scatter& scatter, bool spared) {
    path.throughput *= scatter.weight;
    path.density = scatter.density;
    if (scatter.in.z < 0) path.refraction_scale *= square(vertex.eta);
    path.medium = vertex.medium_towards(scatter.in);
    const Ray ray = vertex.leave(scatter.in, vertex.frame.to_world(scatter.in));
    path.last_place = ray.origin;
    go_on(path, ray, ++path.bounces <= kBouncesBeforeRoulette || spared);
  }

  RW_KERNEL void arrive(Path& path, const Ray& ray, const SurfacePoint& surface, float distance) {
    Vertex vertex(world_, surface, ray.direction, path.medium);
    if (exact_) vertex.surface.sag = 0;
    if (vertex.medium != nullptr && scatters_on_the_way(path, ray, *vertex.medium, distance)) return;
    if (vertex.may_let_pass() && vertex.lets_pass(path.number(Walker::kHole))) {
      self().visitor().passing(path, vertex);
      path.medium = vertex.beyond;
      return go_on(path, vertex.surface.ray_through(ray.direction), true);
    }
    self().visitor().at_surface(path, ray, vertex);
  }

 private:
  /// Media scatter evenly in all directions.
  RW_KERNEL bool scatters_on_the_way(Path& path, const Ray& ray, const WorldMaterial& medium,
                                     float distance) {
    if (medium.scattering == Color{}) {
      path.throughput *= transmittance(medium.absorption, distance);
      return false;
    }
    const FreePath free = sample_free_path(medium, path.throughput, distance, path.pair(Walker::kFreePath));
    path.throughput *= free.weight;
    if (!free.scatters) return false;
    path.medium = &medium;
    path.last_place = ray.origin + ray.direction * free.distance;
    path.density = kInfinity;
    self().visitor().in_medium(path, path.last_place);
    go_on(path, {path.last_place, kInfinity, sample_cap(path.pair(Walker::kScatter), 2)}, false);
    return true;
  }

  RW_KERNEL void go_on(Path& path, const Ray& ray, bool spared) {
    const float worth = max_component(path.throughput) * path.refraction_scale * path.steering;
    if (!(worth > 0 && worth < kInfinity) || path.steps == kMostSteps) return;
    if (const float survival = chance_to_survive(worth); !spared && survival < 1) {
      if (path.number(Walker::kRoulette) >= survival) return;
      path.throughput *= 1 / survival;
    }
    ++path.steps;
    self().add(path, ray);
  }

  RW_KERNEL Self& self() { return static_cast<Self&>(*this); }

  const World& world_;
  bool exact_;
  float safe_throughput_ = 1;
};

}  // namespace raywright
