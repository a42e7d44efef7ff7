// Runs the path integrator over a batch on a CPU. Hits wait in a queue for their kind of BSDF until they fill
// a register. Those on blends have a queue of their own, which chooses their materials and passes them on.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "kernel/integrator/path.h"
#include "render/guide/path_log.h"
#include "render/integrators/path.h"
#include "render/shadow_queue.h"

namespace raywright {

/// All that differs between paths as they leave the camera. It is a fifth of their state, and so
/// quicker to store and to gather.
template <typename F>
struct PathStartOf {
  MediumOf<F> medium;
  SamplerOf<F> sampler;
  Like<uint32_t, F> slot;

  CameraPathStateOf<F> path() const {
    CameraPathStateOf<F> path;
    path.medium = medium;
    path.sampler = sampler;
    path.slot = slot;
    return path;
  }
};

template <typename F>
class PathTracer final : public IntegratorState {
 public:
  using Mask = MaskOf<F>;
  using Index = Like<int, F>;

  /// Stored light is looked up a point at a time, so F must then be float.
  PathTracer(TraceContext& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored = nullptr)
      : world_(tracing.world),
        options_(options),
        stored_(std::move(stored)),
        tracer_(tracing),
        shadows_(tracing,
                 [this](std::span<const ShadowLight> arrived) {
                   for (const ShadowLight& light : arrived) sample_at(light.slot).light += light.color;
                 }),
        integrator_(world_, options, *this) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    if (samples.empty()) return;
    samples_ = samples;
    if (options_.log != nullptr) options_.log->start(samples.size(), options_.bounces);
    start_paths(camera);
    const bool is_coherent = !options_.gathers && options_.log == nullptr;
    step(is_coherent ? tracer_.nearest_coherent(rays_) : tracer_.nearest(rays_));
    is_first_step_ = false;
    while (going_ > 0) {
      paths_.swap(next_paths_);
      later_rays_.swap(next_rays_);
      rays_ = {later_rays_.data(), std::exchange(going_, 0)};
      step(tracer_.nearest(rays_));
    }
    shadows_.flush();
  }

  // For the integrator.

  Sample& sample_at(uint32_t slot) {
    return options_.log != nullptr ? options_.log->sample_at(slot) : samples_[slot];
  }

  void add(const CameraPathStateOf<F>& path, const RayOf<F>& ray, Mask lanes) {
    append_lanes(lanes, path, &next_paths_[going_]);
    going_ += append_lanes(lanes, ray, &next_rays_[going_]);
  }

  void cast_shadow(const RayOf<F>& ray, const ShadowLightOf<F>& light, Mask lanes) {
    if (options_.log == nullptr) return shadows_.add(ray, light, lanes);
    ShadowLightOf<F> logged = light;
    logged.slot +=
        pick(ray.t_max < kInfinity, Like<uint32_t, F>(PathLog::kFromEmitter), Like<uint32_t, F>(0));
    shadows_.add(ray, logged, lanes);
  }

  void note_vertex(CameraPathStateOf<F>& path, const VertexOf<F>& vertex, Mask lanes) const {
    if (options_.log != nullptr) options_.log->add_vertex(path, vertex, lanes);
  }

  void note_emitter(const CameraPathStateOf<F>& path, Index emitter, Mask lanes) const {
    if (options_.log != nullptr) options_.log->note_emitter(path, emitter, lanes);
  }

  void before_scattering(CameraPathStateOf<F>& path, const VertexOf<F>& vertex, const BsdfOf<F>& bsdf,
                         const BsdfSampleOf<F>& sample, Mask lanes) {
    if (options_.log != nullptr) options_.log->note_scattering(path, bsdf, sample, lanes);
    if constexpr (std::is_same_v<F, float>) {
      if (stored_) samples_[path.slot].light += stored_->take(path, vertex, bsdf, sample, options_);
    }
  }

 private:
  /// The paths that wait, by their places in this step.
  struct Waiting {
    Index paths{};
    int count = 0;

    Mask lanes() const { return lane_numbers(paths) < count; }
    /// Returns whether it is now full.
    bool join(int path) {
      set_lane(paths, count, path);
      return ++count == kLanesOf<F>;
    }
  };

  /// Triangles' surfaces are found together. Exact shapes are solved one by one, in double precision.
  struct HitQueue : Waiting {
    F distances{};
    Mask on_triangle = false;
    TriangleOf<F> triangles{};
    Like<const Instance*, F> instances = nullptr;
    Like<uint32_t, F> parts{};
    SurfacePointOf<F> surfaces{};
  };

  void start_paths(const CameraRays& camera) {
    rays_ = camera.rays;
    is_first_step_ = true;
    going_ = 0;
    // append_lanes needs room for one more.
    if (paths_.size() <= rays_.size()) {
      for (auto* paths : {&paths_, &next_paths_}) paths->resize(rays_.size() + 1);
      for (auto* rays : {&later_rays_, &next_rays_}) rays->resize(rays_.size() + 1);
    }
    starts_.resize(rays_.size());
    StartMedium medium;
    for (uint32_t i = 0; i < rays_.size(); ++i) {
      PathStartOf<float>& start = starts_[i];
      start.medium = medium.at(world_, rays_[i].origin);
      start.sampler = camera.samplers[i];
      start.slot = i;
    }
  }

  CameraPathStateOf<F> paths_at(Index places) const {
    return is_first_step_ ? gather_struct(starts_.data(), places).path()
                          : gather_struct(paths_.data(), places);
  }

  /// In a loop of its own, whose reads of leaves overlap.
  void find_materials(std::span<const Hit> hits) {
    materials_.resize(hits.size());
    std::ranges::transform(hits, materials_.begin(), [&](const Hit& hit) {
      if (hit.leaf.kind() != NodeRef::kTriangles) return kNone;
      const Part& part = world_.parts[part_of(world_.geometry, hit)];
      const uint32_t triangle = world_.geometry.leaf(hit.leaf).triangle[hit.lane];
      if (!part.normals.empty()) __builtin_prefetch(&part.normals[triangle]);
      return world_.material_slots[part.slot_of(triangle)];
    });
  }

  /// The first hit of each list. `next_alike_` has the rest. Hits on one material share a list, as a register
  /// reads its textures once for each material that it has.
  auto list_by_material() {
    std::array<int, 128> firsts;
    firsts.fill(-1);
    next_alike_.resize(materials_.size());
    for (auto i = static_cast<int>(materials_.size()); i-- > 0;)
      next_alike_[i] = std::exchange(firsts[materials_[i] % firsts.size()], i);
    return firsts;
  }

  RW_STAGE void step(std::span<const Hit> hits) {
    integrator_.set_roulette_threshold(
        options_.fixed_roulette_threshold.value_or(roulette_threshold(hits.size(), samples_.size())));
    find_materials(hits);
    for (const int first : list_by_material()) {
      for (int i = first; i >= 0; i = next_alike_[i]) {
        if (hits[i].found()) {
          queue_hit(i, hits[i]);
        } else if ((!is_first_step_ || starts_[i].medium != nullptr) && misses_.join(i)) {
          shade_misses();
        }
      }
    }
    shade_hits(blends_);
    for (HitQueue& queue : hits_) shade_hits(queue);
    shade_misses();
  }

  HitQueue& queue_for(const WorldMaterial& material) {
    return material.is(MaterialTrait::kBlend) ? blends_ : hits_[material.bsdf.index()];
  }

  void queue_hit(int path, const Hit& hit) {
    if (hit.leaf.kind() != NodeRef::kTriangles)
      return queue_surface(path, tracer_.surface(rays_[path], hit), hit.t);
    const uint32_t part = part_of(world_.geometry, hit);
    const TriangleOf<float> triangle =
        triangle_of(world_, world_.parts[part], world_.geometry.leaf(hit.leaf), hit.lane);
    HitQueue& queue = queue_for(*triangle.material);
    set_lane(queue.parts, queue.count, part);
    join(queue, path, hit.t, triangle, true, instance_of(world_.geometry, hit));
  }

  RW_STAGE void queue_surface(int path, const SurfacePoint& surface, float distance) {
    HitQueue& queue = queue_for(*surface.material);
    set_lane(queue.surfaces, queue.count, surface);
    TriangleOf<float> none{};
    none.material = surface.material;
    join(queue, path, distance, none, false, nullptr);
  }

  void join(HitQueue& queue, int path, float distance, const TriangleOf<float>& triangle, bool on_triangle,
            const Instance* instance) {
    const int lane = queue.count;
    set_lane(queue.distances, lane, distance);
    set_lane(queue.triangles, lane, triangle);
    set_lane(queue.on_triangle, lane, on_triangle);
    set_lane(queue.instances, lane, instance);
    if (queue.join(path)) shade_hits(queue);
  }

  RW_STAGE void shade_hits(HitQueue& queue) {
    if (queue.count == 0) return;
    const Mask lanes = queue.lanes();
    if (queue.count < kLanesOf<F>) fill_unused_lanes(queue, lanes);
    queue.count = 0;
    const RayOf<F> ray = gather_struct(rays_.data(), queue.paths);
    CameraPathStateOf<F> path = paths_at(queue.paths);
    const auto arrive = [&](SurfacePointOf<F>& surface) {
      if (&queue == &blends_) {
        pass_on_blends(path, ray, surface, lanes);
      } else {
        integrator_.arrive(path, ray, surface, queue.distances, lanes);
      }
      release_registers(lanes);
    };
    if (!any(queue.on_triangle)) return arrive(queue.surfaces);
    SurfacePointOf<F> surface = triangle_surface(queue.triangles, queue.instances, ray);
    surface.part = queue.parts;
    if (any(!queue.on_triangle)) surface = pick(queue.on_triangle, surface, queue.surfaces);
    arrive(surface);
  }

  RW_STAGE void pass_on_blends(const CameraPathStateOf<F>& path, const RayOf<F>& ray,
                               SurfacePointOf<F>& surface, Mask lanes) {
    integrator_.choose_material(path, ray, surface);
    for_each_lane(lanes, [&](int lane) {
      queue_surface(lane_of(blends_.paths, lane), lane_of(surface, lane), lane_of(blends_.distances, lane));
    });
  }

  /// With copies of the first, so that what they compute is valid, and adds no new branch or material.
  RW_STAGE static void fill_unused_lanes(HitQueue& queue, Mask lanes) {
    queue.paths = filled(lanes, queue.paths);
    queue.distances = filled(lanes, queue.distances);
    queue.on_triangle = pick(lanes, queue.on_triangle, Mask(lane_of(queue.on_triangle, 0)));
    queue.triangles = filled(lanes, queue.triangles);
    queue.instances = filled(lanes, queue.instances);
    if (any(!queue.on_triangle)) queue.surfaces = filled(lanes, queue.surfaces);
  }

  RW_STAGE void shade_misses() {
    if (misses_.count == 0) return;
    const Mask lanes = misses_.lanes();
    const Index paths = filled(lanes, misses_.paths);
    misses_.count = 0;
    CameraPathStateOf<F> path = paths_at(paths);
    integrator_.escape(path, gather_struct(rays_.data(), paths), lanes);
    release_registers(lanes);
  }

  const World& world_;
  PathOptions options_;
  std::unique_ptr<StoredLight> stored_;
  Tracer tracer_;
  ShadowQueue shadows_;
  PathIntegrator<F, PathTracer> integrator_;
  std::span<Sample> samples_;
  /// Of this step: the camera's, or `later_rays_`.
  std::span<const Ray> rays_;
  /// They stand for `paths_` in the first step.
  std::vector<PathStartOf<float>> starts_;
  bool is_first_step_ = true;
  /// Of this step and of the next, which has `going_` so far.
  std::vector<CameraPathState> paths_, next_paths_;
  std::vector<Ray> later_rays_, next_rays_;
  size_t going_ = 0;
  /// For each hit of this step. Only a triangle's material is known.
  std::vector<uint32_t> materials_;
  std::vector<int> next_alike_;
  std::array<HitQueue, kBsdfKinds> hits_;
  HitQueue blends_;
  Waiting misses_;
};

}  // namespace raywright
