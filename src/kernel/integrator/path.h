// The path integrator (Kajiya 1986). Each vertex on a surface samples each family of lights and its BSDF, and
// these are weighed by multiple importance sampling (Veach and Guibas 1995).
//
// This is one step of a wavefront. A device traces a queue of rays, and hands each hit to `arrive` and each
// miss to `escape`: on a GPU one to a thread, and on a CPU a register of them, all with one kind of BSDF.
#pragma once

#include "kernel/integrator/camera_path.h"
#include "kernel/integrator/sample.h"
#include "kernel/integrator/shadow.h"
#include "kernel/light/emitter_sampling.h"

namespace raywright {

/// Transparent shadows: a light whose pdf is above this, for each steradian, is small enough to pass glass.
inline constexpr float kSmallLight = 100;

/// What a device may add to the integrator. Its queues derive from this, and hide what they have.
template <typename F>
struct PathHooks {
  /// Before the lights are sampled there.
  RW_KERNEL static void note_vertex(CameraPathStateOf<F>& /*path*/, const VertexOf<F>& /*vertex*/,
                                    MaskOf<F> /*lanes*/) {}
  RW_KERNEL static void note_emitter(const CameraPathStateOf<F>& /*path*/, Like<int, F> /*emitter*/,
                                     MaskOf<F> /*lanes*/) {}
  /// Adds light that is known beforehand.
  template <typename Kinds>
  RW_KERNEL static void before_scattering(CameraPathStateOf<F>& /*path*/, const VertexOf<F>& /*vertex*/,
                                          const BsdfOf<F, Kinds>& /*bsdf*/, const BsdfSampleOf<F>& /*sample*/,
                                          MaskOf<F> /*lanes*/) {}
};

/// Queues has sample_at(slot), add(path, ray, lanes) and cast_shadow(ray, light, lanes). All surfaces
/// that it meets have one of these Kinds of BSDF.
template <typename F, typename Queues, typename Kinds = AnyBsdf>
class PathIntegrator : public RandomWalk<PathIntegrator<F, Queues, Kinds>, CameraPathStateOf<F>, F> {
 public:
  using Mask = MaskOf<F>;
  using Path = CameraPathStateOf<F>;
  using Rgb = Vec3<F>;

  RW_KERNEL PathIntegrator(const World& world, const PathRules& rules, Queues& queues)
      : Walk(world, rules.raw, !rules.gathers), rules_(rules), queues_(queues) {}

  /// Before `arrive`, where the material is a blend.
  RW_KERNEL void choose_material(const Path& path, const RayOf<F>& ray, SurfacePointOf<F>& surface) const {
    surface.choose_material(world_, -ray.direction, path.pair(Dimension::kAlpha).y);
  }

  RW_KERNEL void arrive(Path& path, const RayOf<F>& ray, const SurfacePointOf<F>& surface, F distance,
                        Mask lanes = true) {
    path.cone_growth += distance * rules_.cone.spread_after(path.pdf);
    Walk::arrive(path, ray, surface, distance, lanes, rules_.cone.width + path.cone_growth);
  }

  /// The ray has met nothing. The film adds the background of one that comes straight from the camera.
  RW_STAGE void escape(Path& path, const RayOf<F>& ray, Mask lanes = true) {
    if (any(path.medium != nullptr))
      see_subject(path, lanes && of_medium<F>(path.medium, &Medium::is_unbounded));
    lanes = Walk::leave(path, ray, lanes);
    lanes = lanes && path.has(kHasSeen);
    if (!any(lanes)) return;
    const Rgb light = environment_light(path, ray.direction);
    add_found(path, light, lanes);
    const Rgb albedo = min(light, Rgb::all(1));
    update(path, lanes && path.has(kNeedsFeatures),
           [&](Sample& sample, int lane) { sample.albedo = lane_of(albedo, lane); });
  }

 private:
  using Walk = RandomWalk<PathIntegrator, Path, F>;
  using Walk::world_;
  friend Walk;

  RW_KERNEL void at_surface(Path& path, const RayOf<F>& ray, const VertexOf<F>& vertex, Mask lanes) {
    veil_background(path, vertex, lanes && vertex.is(MaterialTrait::kShadowCatcher));
    note_seen(path, ray, vertex, lanes);
    const Mask emits =
        lanes && vertex.is(MaterialTrait::kEmissive) && (path.bounces > 0 || Mask(!rules_.gathers));
    if (any(emits)) add_emission(path, ray, vertex.surface, emits);
    set_features(path, vertex, lanes);
    path.throughput *= std::exchange(path.residual, Rgb::all(1));
    lanes = lanes && path.bounces < rules_.bounces && max_component(path.throughput) > 0;
    if (!any(lanes)) return;

    queues_.note_vertex(path, vertex, lanes);
    path.last_cell = rules_.guide.cell_of(vertex);
    const BsdfOf<F, Kinds> bsdf(vertex);
    const Mask is_delta = bsdf.is_delta(), is_glass = bsdf.is_clear();
    path.set(kSampledTwice, Mask(rules_.samples_environment_twice) && path.bounces == 0);
    if (any(lanes && !is_delta)) {
      sample_lights(path, vertex.surface.just_off(vertex.side), ray.time, lanes && !is_delta,
                    [&](const LightSampleOf<F>& light, const Vec3<F>* target, F count, Mask own) {
                      light_surface(path, vertex, bsdf, is_glass, light, target, count, own);
                    });
    }

    F density = 1;
    const BsdfSampleOf<F> sample =
        rules_.guide.sample(steering_cell(path), bsdf, path.pair(Dimension::kBsdf), density);
    weigh_for_roulette(path, density);
    note_scattering(path, vertex, sample, is_delta, is_glass, lanes);
    queues_.before_scattering(path, vertex, bsdf, sample, lanes);
    this->scatter(path, vertex, sample, path.has(kDeltaSoFar), lanes);
  }

  RW_STAGE void in_medium(Path& path, const RayOf<F>& ray, const PhaseOf<F>& phase, Mask lanes) {
    using U = Like<uint32_t, F>;
    see_subject(path, lanes);
    const Mask is_enclosed = of_medium<F>(path.medium, &Medium::is_enclosed);
    const Rgb albedo = min(path.throughput, Rgb::all(1));
    update(path, lanes && path.has(kNeedsFeatures),
           [&](Sample& sample, int lane) { sample.albedo = lane_of(albedo, lane); });
    const Mask is_spent = Mask(rules_.bounces == 0) || (path.bounces >= rules_.bounces &&
                                                        of_medium<F>(path.medium, &Medium::counts_bounces));
    path.throughput *= pick(is_spent, Rgb{}, std::exchange(path.residual, Rgb::all(1)));
    path.flags = (path.flags & uint32_t{kSawCatcher | kHasSeen}) |
                 pick(is_enclosed, U(rules_.raw ? 0U : kLitThroughGlass | kBehindGlass),
                      U(rules_.lights_pass_glass ? uint32_t{kLitThroughGlass} : 0U));
    path.pdf = pick(is_enclosed, F(kInfinity), phase.pdf(ray.direction));
    path.caustic_residual = Rgb::all(1);
    path.lit_at = ray.origin;
    path.lit_cell = path.last_cell = 0;
    lanes = lanes && !is_spent;
    if (!any(lanes)) return;
    sample_lights(path, ray.origin, ray.time, lanes,
                  [&](const LightSampleOf<F>& light, const Vec3<F>* target, F /*count*/, Mask /*own*/) {
                    light_medium(path, ray, phase, is_enclosed, light, target, lanes);
                  });
  }

  RW_KERNEL void glowing(Path& path, const Rgb& light, Mask lanes) {
    see_subject(path, lanes);
    add_found(path, light, lanes);
  }

  /// A surface that is partly there guides the denoiser whether the path meets it or not, as glass does.
  RW_KERNEL void passing(Path& path, const VertexOf<F>& vertex, Mask lanes) {
    constexpr float kBarelyThere = 0.05F;
    veil_background(path, vertex, lanes);
    const Mask shows = !vertex.lets_pass(kBarelyThere);
    set_features(path, vertex, lanes && shows);
    path.set(kNeedsFeatures, path.has(kNeedsFeatures) && !shows);
  }

  RW_KERNEL void add(const Path& path, const RayOf<F>& ray, Mask lanes) { queues_.add(path, ray, lanes); }

  /// A guess that is wrong at one vertex after another would make a firefly, so a path that it has made heavy
  /// goes unguided.
  RW_KERNEL static Like<int, F> steering_cell(const Path& path) {
    constexpr float kLeastScale = 0.2F;
    return pick(path.guiding_scale > kLeastScale, path.last_cell, Like<int, F>(0));
  }

  /// Roulette spares a path by what it is likely to find from here, beside what it was from its first cell
  /// (after Vorba and Křivánek 2016).
  RW_KERNEL void weigh_for_roulette(Path& path, F density) const {
    if (rules_.guide.cells.empty()) return;
    const F worth = gather(rules_.guide.worths.data(), path.last_cell);
    path.first_worth = pick(path.first_worth > 0, path.first_worth, worth);
    // The worths are only guesses, so they may not stray far.
    constexpr float kLeast = 0.5F, kMost = 16;
    const F before =
        pick(worth > 0, min(max(worth / path.first_worth, path.guiding_scale * kLeast), F(kMost)),
             path.guiding_scale);
    path.roulette_scale = before * density;
    path.guiding_scale *= density;
  }

  // Next-event estimation.

  /// Calls `use(light, target, count, lanes)` with each sample of each family of lights, which has `count` of
  /// them. Only an emitter has a target.
  template <typename Use>
  RW_KERNEL void sample_lights(const Path& path, const Vec3<F>& from, F time, Mask lanes,
                               const Use& use) const {
    const Mask twice = path.has(kSampledTwice);
    for (uint32_t i = 0; i < 2 && world_.environment.sampled(); ++i) {
      const Mask own = i == 0 ? lanes : lanes && twice;
      if (!any(own)) break;
      const SamplerOf<F> sampler = pick(twice, path.sampler.half(i), path.sampler);
      use(world_.environment.sample(sampler.pair(path.dimension(Dimension::kEnvironment))), nullptr,
          environment_samples(path), own);
    }
    if (!world_.suns.lights.empty()) use(world_.suns.sample(path.pair(Dimension::kSun)), nullptr, 1, lanes);
    if (world_.emitters.emitters.empty()) return;
    Vec2<F> u = path.pair(Dimension::kEmitter);
    const ClusterChoiceOf<F> cluster = rules_.guide.choose_cluster(path.last_cell, u.x);
    const EmitterSampleOf<F> emitter = sample_emitters(world_, from, time, cluster, u, lanes);
    queues_.note_emitter(path, emitter.emitter, lanes);
    use(emitter.light, &emitter.target, 1, lanes);
  }

  RW_KERNEL static F environment_samples(const Path& path) {
    return pick(path.has(kSampledTwice), F(2), F(1));
  }

  RW_STAGE void light_surface(const Path& path, const VertexOf<F>& vertex, const BsdfOf<F, Kinds>& bsdf,
                              Mask is_glass, const LightSampleOf<F>& light, const Vec3<F>* target, F count,
                              Mask lanes) {
    const Mask is_small = light.pdf >= kSmallLight;
    const Vec3<F> in = vertex.frame.to_local(light.direction);
    lanes = lanes && light.pdf > 0 && !(is_small && is_glass && path.has(kLitThroughGlass) && in.z < 0);
    if (!any(lanes)) return;
    const BsdfEvalOf<F> eval = bsdf.eval(in);
    const F weight =
        pick(light.pdf == kInfinity, F(1),
             mis_weight(light.pdf * count, rules_.guide.pdf(steering_cell(path), bsdf, in, eval.pdf)) /
                 light.pdf) /
        count;
    const Rgb radiance =
        rules_.clamped(path.throughput * (eval.value * light.radiance * weight), path.bounces > 0);
    lanes = lanes && max_component(radiance) > 0;
    update(path, lanes && path.has(kSawCatcher) && path.bounces == 0,
           [&](Sample& sample, int lane) { sample.unshadowed += lane_of(radiance, lane); });
    cast_shadow(path, vertex.leave(in, light.direction), target, radiance, vertex.medium_towards(in),
                is_small && !is_glass && Mask(rules_.lights_pass_glass), lanes);
  }

  /// Behind glass this is only for small lights, or in a raw picture for those of no size. Paths find the
  /// rest, so there is no MIS.
  RW_STAGE void light_medium(const Path& path, const RayOf<F>& ray, const PhaseOf<F>& phase, Mask is_enclosed,
                             const LightSampleOf<F>& light, const Vec3<F>* target, Mask lanes) {
    const Mask is_small = light.pdf >= (rules_.raw ? kInfinity : kSmallLight);
    const F value = phase.pdf(light.direction);
    const F share = pick(is_enclosed, path.eta_scale, mis_weight(light.pdf, value));
    const F weight = pick(light.pdf == kInfinity, share, share / light.pdf) * value;
    cast_shadow(
        path, {ray.origin, kInfinity, light.direction, ray.time}, target,
        rules_.clamped(path.throughput * light.radiance * weight, true), path.medium,
        pick(is_enclosed, Mask(!rules_.raw), light.pdf >= kSmallLight && Mask(rules_.lights_pass_glass)),
        lanes && light.pdf > 0 && (is_small || !is_enclosed));
  }

  RW_KERNEL void cast_shadow(const Path& path, const RayOf<F>& ray, const Vec3<F>* target, Rgb radiance,
                             const MediumOf<F>& medium, Mask passes_glass, Mask lanes) {
    using U = Like<uint32_t, F>;
    if (!any(lanes)) return;
    queues_.cast_shadow(target != nullptr ? ray_to(*target, ray) : ray,
                        ShadowLightOf<F>{radiance, path.slot, medium, pick(passes_glass, U(1), U(0))}, lanes);
  }

  // Light that a path finds by itself.

  RW_STAGE Rgb environment_light(const Path& path, const Vec3<F>& direction) const {
    const LightSampleOf<F> sky = world_.environment.along(direction);
    const F counted_below = pick(path.has(kBehindGlass), F(kSmallLight), F(kInfinity));
    const Rgb sky_light =
        pick(sky.pdf < counted_below,
             sky.radiance * mis_weight(path.pdf, sky.pdf * environment_samples(path)), Rgb{});
    const Rgb share = path.residual_behind_delta();
    return path.throughput * ((world_.environment.is_soft() ? sky_light : sky_light * share) +
                              share * world_.suns.along(direction, path.pdf, counted_below));
  }

  RW_STAGE void add_emission(const Path& path, const RayOf<F>& ray, const SurfacePointOf<F>& surface,
                             Mask lanes) {
    Rgb light = path.throughput * path.residual_behind_delta() * surface.emission(world_, -ray.direction);
    const auto pdf_from = [&](const Vec3<F>& from, Like<int, F> cell, Mask own) {
      return emitters_pdf(world_, surface, from, rules_.guide.cluster_of(cell, surface, own), own);
    };
    const Mask on_emitter = lanes && surface.emitter != kNone;
    if (const Mask may_be_counted = on_emitter && path.has(kBehindGlass); any(may_be_counted))
      lanes =
          lanes && !(may_be_counted && pdf_from(path.lit_at, path.lit_cell, may_be_counted) >= kSmallLight);
    if (const Mask was_sampled = on_emitter && path.pdf < kInfinity; any(was_sampled)) {
      const F pdf = pdf_from(path.last_place, path.last_cell, was_sampled);
      light *= pick(was_sampled && pdf > 0, mis_weight(path.pdf, pdf), F(1));
    }
    add_found(path, light, lanes);
  }

  RW_KERNEL void add_found(const Path& path, const Rgb& light, Mask lanes) {
    const Rgb kept =
        rules_.clamped(light, rules_.gathers ? path.bounces > 0 : path.bounces > 1 && !path.has(kDeltaSoFar));
    update(path, lanes, [&](Sample& sample, int lane) { sample.light += lane_of(kept, lane); });
    update(path, lanes && path.has(kSawCatcher) && path.bounces == 1,
           [&](Sample& sample, int lane) { sample.unshadowed += lane_of(light, lane); });
  }

  // What the film needs besides the light.

  RW_KERNEL void note_seen(Path& path, const RayOf<F>& ray, const VertexOf<F>& vertex, Mask lanes) {
    // What blocks a shadow catcher's first bounce hides this much of the sky.
    if (const Mask blocks = lanes && path.has(kSawCatcher) && path.bounces == 1; any(blocks)) {
      const Rgb light = environment_light(path, ray.direction);
      update(path, blocks, [&](Sample& sample, int lane) { sample.unshadowed += lane_of(light, lane); });
    }
    const Mask is_first = !path.has(kHasSeen), catches = vertex.is(MaterialTrait::kShadowCatcher);
    update(path, lanes && is_first, [&](Sample& sample, int lane) {
      sample.seen = lane_of(catches, lane) ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    });
    path.set(kSawCatcher, path.has(kSawCatcher) || (is_first && catches));
    path.set(kHasSeen, true);
  }

  RW_KERNEL void see_subject(Path& path, Mask lanes) {
    update(path, lanes && !path.has(kHasSeen),
           [](Sample& sample, int) { sample.seen = Sample::Seen::kSubject; });
    path.set(kHasSeen, path.has(kHasSeen) || lanes);
  }

  /// The film takes the background and a shadow catcher whole, but a medium before them dims them. So the
  /// path goes on either undimmed, or as the subject with the rest of its throughput. Roulette has no use for
  /// the number here.
  RW_KERNEL void veil_background(Path& path, const VertexOf<F>& vertex, Mask lanes) {
    lanes = lanes && vertex.medium != nullptr && !path.has(kHasSeen);
    if (!any(lanes)) return;
    const Rgb left = path.throughput * path.eta_scale;
    const F chance = min(min_component(left), F(1));
    // A colour that is left over needs some chance of its own.
    const F whole = pick(max_component(left) > 1, min(chance, F(0.5F)), chance);
    const Mask is_whole = path.number(Dimension::kRoulette) < whole;
    const Rgb kept = pick(is_whole, Rgb::all(1), (left - Rgb::all(whole)) / (1 - whole));
    path.throughput = pick(lanes, kept / path.eta_scale, path.throughput);
    see_subject(path, lanes && !is_whole);
  }

  RW_KERNEL void set_features(const Path& path, const VertexOf<F>& vertex, Mask lanes) {
    const Rgb albedo = min(path.throughput * vertex.color, Rgb::all(1));
    update(path, lanes && path.has(kNeedsFeatures), [&](Sample& sample, int lane) {
      sample.albedo = lane_of(albedo, lane);
      sample.normal = lane_of(vertex.frame.z, lane);
    });
  }

  RW_KERNEL void note_scattering(Path& path, const VertexOf<F>& vertex, const BsdfSampleOf<F>& sample,
                                 Mask is_delta, Mask is_glass, Mask lanes) {
    const Mask is_lit_here = !is_delta && !is_glass && Mask(rules_.lights_pass_glass);
    const Mask turns_back = sample.in.z > 0 && (is_glass || is_delta);
    path.lit_at = pick(is_lit_here, vertex.surface.position, path.lit_at);
    path.lit_cell = pick(is_lit_here, path.last_cell, path.lit_cell);
    path.set(kLitThroughGlass, is_lit_here || (path.has(kLitThroughGlass) && !turns_back));
    path.set(kBehindGlass, path.has(kLitThroughGlass) && is_glass);
    path.set(kDeltaSoFar, path.has(kDeltaSoFar) && is_delta);
    update(path, lanes && path.has(kNeedsFeatures) && is_glass,
           [](Sample& own, int) { own.is_noisy = true; });
    path.set(kNeedsFeatures, path.has(kNeedsFeatures) && is_delta && !is_glass);
    path.caustic_residual = pick(sample.pdf == kInfinity, path.caustic_residual, Rgb::all(1));
  }

  /// Calls `change(sample, lane)` for the sample of each of those lanes.
  template <typename Change>
  RW_KERNEL void update(const Path& path, Mask lanes, const Change& change) {
    for_each_lane(lanes, [&](int lane) { change(queues_.sample_at(lane_of(path.slot, lane)), lane); });
  }

  PathRules rules_;
  Queues& queues_;
};

}  // namespace raywright
