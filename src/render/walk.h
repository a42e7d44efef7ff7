// Random walks of light, a step at a time over a whole batch, from the eye or from the lights.
#pragma once

#include <vector>

#include "kernel/materials/bsdf.h"
#include "kernel/media.h"
#include "render/method.h"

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
  static U dimension(U steps, Dimension which) {
    return steps * uint32_t{kCount} + (kFirstDimension + which);
  }

  Vec2f pair(Dimension which) const { return sampler.pair(dimension<uint32_t>(steps, which)); }
  float number(Dimension which) const { return sampler.number(dimension<uint32_t>(steps, which)); }
};

inline constexpr uint32_t kBouncesBeforeRoulette = 2;
/// Only a walk through a thick white medium gets this far.
inline constexpr uint32_t kMostSteps = 8192;

/// Deals with media, holes and Russian roulette. Path derives from Walker. The visitor hears of
/// the rest: at_surface(path, ray, vertex), which may call scatter(); in_medium(path, place); and
/// escaped(path, ray). If it has step_together(paths, rays, hits, alone), that may deal with some paths
/// itself.
/// If it has passing(path, vertex), that hears of holes.
template <typename Visitor, typename Path>
class Walk {
 public:
  /// With `exact`, rays leave from the facets themselves, and not from the curved surface that they suggest.
  Walk(Tracing& tracing, Visitor& visitor, bool exact) : tracer_(tracing), visitor_(visitor), exact_(exact) {}

  /// The direction must have unit length.
  Path& add(const Path& path, const Ray& ray) {
    next_rays_.push_back(ray);
    return next_paths_.emplace_back(path);
  }

  /// Until every path has ended. `coherent` says that the first rays come in narrow bundles.
  void run(bool coherent) {
    const auto started = static_cast<float>(next_paths_.size());
    for (; !next_paths_.empty(); coherent = false) {
      // Where few paths go on, ending them would save little time, and only add noise.
      constexpr float kMostAtRisk = 0.6F, kLeastAtRisk = 0.1F;
      safe_throughput_ =
          std::max(kMostAtRisk * static_cast<float>(next_paths_.size()) / started, kLeastAtRisk);
      paths_.swap(next_paths_);
      rays_.swap(next_rays_);
      next_paths_.clear();
      next_rays_.clear();
      const std::span<const Hit> hits = coherent ? tracer_.nearest_coherent(rays_) : tracer_.nearest(rays_);
      const auto alone = [&](size_t i) {
        hits[i].found() ? arrive(paths_[i], rays_[i], hits[i]) : visitor_.escaped(paths_[i], rays_[i]);
      };
      if constexpr (requires { visitor_.step_together(paths_, rays_, hits, alone); }) {
        visitor_.step_together(paths_, rays_, hits, alone);
      } else {
        for (size_t i = 0; i < paths_.size(); ++i) alone(i);
      }
    }
  }

  /// In Russian roulette, for a path whose throughput is at most `worth`.
  template <typename F>
  F chance_to_survive(F worth) const {
    return min(worth * (1 / safe_throughput_), F(1));
  }

  /// `spared` puts off roulette.
  void scatter(Path& path, const Vertex& vertex, const Scatter& scatter, bool spared) {
    path.throughput *= scatter.weight;
    path.density = scatter.density;
    if (scatter.in.z < 0) path.refraction_scale *= square(vertex.eta);
    path.medium = vertex.medium_towards(scatter.in);
    const Ray ray = vertex.leave(scatter.in, vertex.frame.to_world(scatter.in));
    path.last_place = ray.origin;
    go_on(path, ray, ++path.bounces <= kBouncesBeforeRoulette || spared);
  }

 private:
  void arrive(Path& path, const Ray& ray, const Hit& hit) {
    Vertex vertex(tracer_.world(), tracer_.surface(ray, hit), ray.direction, path.medium);
    if (exact_) vertex.surface.sag = 0;
    if (vertex.medium != nullptr && scatters_on_the_way(path, ray, *vertex.medium, hit.t)) return;
    if (vertex.may_let_pass() && vertex.lets_pass(path.number(Walker::kHole))) {
      if constexpr (requires { visitor_.passing(path, vertex); }) visitor_.passing(path, vertex);
      path.medium = vertex.beyond;
      return go_on(path, vertex.surface.ray_through(ray.direction), true);
    }
    visitor_.at_surface(path, ray, vertex);
  }

  /// Media scatter evenly in all directions.
  bool scatters_on_the_way(Path& path, const Ray& ray, const WorldMaterial& medium, float distance) {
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
    visitor_.in_medium(path, path.last_place);
    go_on(path, {path.last_place, kInfinity, sample_cap(path.pair(Walker::kScatter), 2)}, false);
    return true;
  }

  void go_on(Path& path, const Ray& ray, bool spared) {
    const float worth = max_component(path.throughput) * path.refraction_scale * path.steering;
    if (!(worth > 0 && worth < kInfinity) || path.steps == kMostSteps) return;
    if (const float survival = chance_to_survive(worth); !spared && survival < 1) {
      if (path.number(Walker::kRoulette) >= survival) return;
      path.throughput *= 1 / survival;
    }
    ++path.steps;
    add(path, ray);
  }

  Tracer tracer_;
  Visitor& visitor_;
  bool exact_;
  /// Roulette spares paths that carry at least this much.
  float safe_throughput_ = 1;
  std::vector<Path> paths_, next_paths_;
  std::vector<Ray> rays_, next_rays_;
};

}  // namespace raywright
