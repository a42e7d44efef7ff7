// One step of a random walk of light, from the eye or from the lights.
#pragma once

#include "kernel/bsdf.h"
#include "kernel/medium/phase.h"
#include "math/sobol.h"

namespace raywright {

/// The numbers that each step may draw.
enum class Dimension : uint8_t {
  kEnvironment,
  kSun,
  kEmitter,
  kBsdf,
  kFreePath,
  kAlpha,  ///< and the second of its pair chooses from a blend
  kRoulette,
  kCount
};

template <typename F>
struct PathStateOf {
  using U = Like<uint32_t, F>;

  /// Those before are for starting a walk.
  static constexpr uint32_t kWavelengthDimension = 7, kFirstDimension = 8;

  SamplerOf<F> sampler;
  /// The caller's own, to know it again.
  U slot = 0;
  Vec3<F> throughput = Vec3<F>::all(1);
  /// What it is travelling through.
  MediumOf<F> medium = nullptr;
  /// Where it last scattered, and the pdf of the direction that it took there.
  Vec3<F> last_place{};
  F pdf = kInfinity;
  /// For Russian roulette: undoes the change in radiance between media.
  F eta_scale = 1;
  /// Likewise, how much more than its throughput a guide takes it to be worth.
  F roulette_scale = 1;
  /// How often it has scattered at a surface or in a medium that counts, and how often anything has happened
  /// to it.
  Like<int, F> bounces = 0;
  U steps = 0;
  /// In nanometres; 0 until dispersion makes it choose one.
  F wavelength = 0;
  /// How much wider its cone is than at its start.
  F cone_growth = 0;

  RW_STAGE Vec2<F> pair(Dimension which) const { return sampler.pair(dimension(which)); }
  RW_STAGE F number(Dimension which) const { return sampler.number(dimension(which)); }

  RW_KERNEL U dimension(Dimension which) const {
    return steps * static_cast<uint32_t>(Dimension::kCount) +
           (kFirstDimension + static_cast<uint32_t>(which));
  }
};

using PathState = PathStateOf<float>;

inline constexpr int kBouncesBeforeRoulette = 2;
/// Only a walk through a thick white medium gets this far.
inline constexpr uint32_t kMostSteps = 8192;

/// Roulette spares paths that carry at least this much. Where few of a batch go on, ending them would save
/// little time, and only add noise.
inline float roulette_threshold(size_t going, size_t started) {
  constexpr float kMostAtRisk = 0.6F, kLeastAtRisk = 0.1F;
  return std::max(kMostAtRisk * static_cast<float>(going) / static_cast<float>(started), kLeastAtRisk);
}

/// Deals with media, alpha and Russian roulette. Path derives from PathStateOf<F>.
///
/// Self has these. Each takes the lanes that it is for, and may change the path in all of them.
///
///     at_surface(path, ray, vertex, lanes)   which may call scatter()
///     in_medium(path, ray, phase, lanes)     as it scatters, and leaves along that ray
///     glowing(path, light, lanes)            where a medium adds that light
///     passing(path, vertex, lanes)           where alpha lets it through
///     add(path, ray, lanes)                  to the queue for the next step
template <typename Self, typename Path, typename F = float>
class RandomWalk {
 public:
  using Mask = MaskOf<F>;

  /// With `exact`, rays leave from the facets themselves, and not from the curved surface that they suggest.
  RW_KERNEL RandomWalk(const World& world, bool exact, bool from_camera)
      : world_(world), exact_(exact), from_camera_(from_camera) {}

  /// Roulette spares paths that carry this much.
  RW_KERNEL void set_roulette_threshold(float throughput) { roulette_threshold_ = throughput; }

  /// For a walk that only looks for surfaces.
  RW_KERNEL void ignore_media() { ignores_media_ = true; }

  /// The ray has met the surface. Lanes that are left out must hold valid values too.
  RW_STAGE void arrive(Path& path, const RayOf<F>& ray, const SurfacePointOf<F>& surface, F distance,
                       Mask lanes = true, F cone_width = 0) {
    VertexOf<F> vertex(world_, surface, ray.direction, path.medium, cone_width);
    if (exact_) vertex.surface.sag = 0;
    if (!ignores_media_ && any(vertex.medium != nullptr))
      lanes = cross_medium(path, ray, vertex.medium, distance, lanes);
    vertex.cull(path.bounces == 0 && Mask(from_camera_));
    if (any(lanes && vertex.may_let_pass())) lanes = apply_alpha(path, ray, vertex, distance, lanes);
    if (!ignores_media_ && any(vertex.is(MaterialTrait::kDispersive))) disperse(path, vertex);
    if (any(lanes)) self().at_surface(path, ray, vertex, lanes);
  }

  /// The ray has met nothing. Returns the lanes that get through what medium there is.
  RW_KERNEL Mask leave(Path& path, const RayOf<F>& ray, Mask lanes = true) {
    if (ignores_media_ || !any(path.medium != nullptr)) return lanes;
    const Mask is_within = lanes && of_medium<F>(path.medium, &Medium::is_unbounded);
    if (!any(is_within)) return lanes;
    return cross_medium(path, ray, pick(is_within, path.medium, MediumOf<F>(nullptr)), ray.t_max, lanes);
  }

  RW_KERNEL void scatter(Path& path, const VertexOf<F>& vertex, const BsdfSampleOf<F>& sample,
                         Mask skips_roulette, Mask lanes = true) {
    path.throughput *= sample.weight;
    path.pdf = sample.pdf;
    path.eta_scale *= pick(sample.in.z < 0, square(vertex.eta), F(1));
    path.medium = vertex.medium_towards(sample.in);
    const RayOf<F> ray = vertex.leave(sample.in, vertex.frame.to_world(sample.in));
    path.last_place = ray.origin;
    const Mask is_under_skin = vertex.is(MaterialTrait::kSubsurface) && sample.in.z * vertex.bsdf_side < 0;
    path.bounces += pick(is_under_skin, Like<int, F>(0), Like<int, F>(1));
    go_on(path, ray, path.bounces <= kBouncesBeforeRoulette || skips_roulette, lanes);
  }

 protected:
  bool is_from_camera() const { return from_camera_; }

  const World& world_;

 private:
  /// Returns the lanes that get so far.
  RW_STAGE_CALL Mask cross_medium(Path& path, const RayOf<F>& ray, const MediumOf<F>& medium, F distance,
                                  Mask lanes) {
    const FreePathOf<F> free =
        sample_free_path(medium, RayOf<F>{ray.origin, distance, ray.direction}, path.throughput, lanes,
                         [&] { return path.pair(Dimension::kFreePath); });
    if (const Mask glows = lanes && max_component(free.emitted) > 0; any(glows))
      self().glowing(path, path.throughput * free.emitted, glows);
    path.throughput *= free.weight;
    const Mask scatters = lanes && free.distance < distance;
    if (!kPlainOnly && any(scatters)) {
      Path scattered = path;
      scattered.medium = medium;
      scattered.last_place = ray.origin + ray.direction * free.distance;
      const PhaseOf<F> phase{ray.direction, of_medium<F>(medium, &Medium::anisotropy)};
      const RayOf<F> onwards{scattered.last_place, kInfinity, phase.sample(path.pair(Dimension::kBsdf)),
                             ray.time};
      self().in_medium(scattered, onwards, phase, scatters);
      scattered.bounces +=
          pick(of_medium<F>(medium, &Medium::counts_bounces), Like<int, F>(1), Like<int, F>(0));
      go_on(scattered, onwards, false, scatters);
    }
    return lanes && !scatters;
  }

  /// Returns the lanes that meet the surface.
  RW_STAGE Mask apply_alpha(const Path& path, const RayOf<F>& ray, const VertexOf<F>& vertex, F distance,
                            Mask lanes) {
    const Mask passes = lanes && vertex.lets_pass(path.number(Dimension::kAlpha));
    if (any(passes)) {
      Path passed = path;
      self().passing(passed, vertex, passes);
      const F step = vertex.radiance_step();
      passed.throughput *= 1 / step;
      passed.eta_scale *= step;
      passed.medium = vertex.far_medium;
      go_on(passed, vertex.surface.ray_through(ray.direction, ray.t_max - distance), true, passes);
    }
    return lanes && !passes;
  }

  /// From its first dispersive surface on, a path carries one wavelength.
  RW_STAGE_CALL static void disperse(Path& path, VertexOf<F>& vertex) {
    const Mask chooses = vertex.is(MaterialTrait::kDispersive) && path.wavelength == 0;
    const auto [wavelength, weight] = sample_wavelength(path.sampler.number(Path::kWavelengthDimension));
    path.wavelength = pick(chooses, wavelength, path.wavelength);
    path.throughput = pick(chooses, path.throughput * weight, path.throughput);
    vertex.disperse(path.wavelength);
  }

  RW_STAGE void go_on(Path& path, const RayOf<F>& ray, Mask skips_roulette, Mask lanes) {
    const F strength = max_component(path.throughput) * path.eta_scale * path.roulette_scale;
    lanes = lanes && strength > 0 && strength < kInfinity && path.steps < kMostSteps;
    const F survival = pick(skips_roulette, F(1), min(strength * (1 / roulette_threshold_), F(1)));
    if (any(lanes && survival < 1)) {
      lanes = lanes && path.number(Dimension::kRoulette) < survival;
      path.throughput *= 1 / survival;
    }
    path.steps += 1;
    if (any(lanes)) self().add(path, ray, lanes);
  }

  RW_KERNEL Self& self() { return static_cast<Self&>(*this); }

  bool exact_, from_camera_, ignores_media_ = false;
  float roulette_threshold_ = 1;
};

}  // namespace raywright
