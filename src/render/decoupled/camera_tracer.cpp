#include "render/decoupled/camera_tracer.h"

#include "kernel/vertex.h"
#include "render/block.h"
#include "render/decoupled/effort.h"
#include "render/integrators/path.h"

namespace raywright {

CameraTracer::CameraTracer(const RenderContext& context, const RenderSettings& settings, uint32_t seed)
    : context_(context),
      settings_(settings),
      seed_(seed),
      tracer_(context.tracing),
      baseline_(context.tracing.world.environment.room) {}

CameraRays CameraTracer::aim(const CameraRayGenerator& generator) {
  generator.aim(rays_, samplers_);
  return {rays_, samplers_};
}

bool CameraTracer::is_catcher(const Hit& hit) const {
  if (hit.leaf.kind() != NodeRef::kTriangles || hit.instance != kNone) return false;
  const World& world = tracer_.world();
  const Part& part = world.parts[world.geometry.leaf(hit.leaf).part[hit.lane]];
  return world.materials[world.material_slots[part.first_slot]].catches_shadows;
}

bool CameraTracer::sees_subject(const CameraRayGenerator& generator) {
  return std::ranges::any_of(tracer_.nearest_coherent(aim(generator).rays),
                             [&](const Hit& hit) { return hit.found() && !is_catcher(hit); });
}

std::span<const VisibilitySample> CameraTracer::look(std::span<const Ray> rays) {
  const std::span<const Hit> hits = tracer_.nearest_coherent(rays);
  visible_.resize(hits.size());
  for (size_t i = 0; i < hits.size(); ++i) {
    const Ray& ray = rays[i];
    const Hit& hit = hits[i];
    if (!hit.found()) {
      visible_[i] = {};
    } else if (is_catcher(hit)) {
      visible_[i] = {{ray.origin + ray.direction * hit.t,
                      tracer_.world().geometry.leaf(hit.leaf).normal_at(hit.lane),
                      ShadingPoint::layer_of(Sample::Seen::kShadowCatcher)}};
    } else {
      visible_[i] = on_subject(tracer_.surface(ray, hit), ray.direction);
    }
  }
  if (DecoupledEffort::of(settings_).is_thorough) find_rims(rays);
  return visible_;
}

VisibilitySample CameraTracer::on_subject(const SurfacePoint& surface, Vec3f direction) {
  const Vec3f unbent = surface.shading_normal * std::copysign(1.0F, -dot(direction, surface.normal));
  const auto sample = [&](Vec3f normal, Color albedo, const ClassicTerms& terms) {
    // Layers are too fine to share light along, so only the baseline shows them.
    const Vec3f shared = surface.material->is(MaterialTrait::kLayered) ? unbent : normal;
    return VisibilitySample{{surface.position, shared, ShadingPoint::layer_of(Sample::Seen::kSubject),
                             1 - square(dot(shared, surface.normal)), albedo},
                            baseline_(terms, normal, -direction)};
  };
  const WorldMaterial& material = *surface.material;
  if (material.is(MaterialTrait::kTextured) || material.is(MaterialTrait::kLayered) ||
      material.is(MaterialTrait::kBlend) || material.emits() || material.holds_medium ||
      surface.tint != Color::all(1)) {
    const Vertex vertex(tracer_.world(), surface, direction);
    return sample(vertex.frame.z, vertex.color, classic_terms(vertex));
  }
  if (std::exchange(plain_material_, &material) != &material) {
    SurfacePoint head_on = surface;
    head_on.normal = head_on.shading_normal = {0, 0, 1};
    plain_terms_ = classic_terms({tracer_.world(), head_on, {0, 0, -1}});
  }
  return sample(unbent, material.color.value, plain_terms_);
}

void CameraTracer::find_rims(std::span<const Ray> rays) {
  // In pixels. The first is well past the rounding of a position.
  constexpr float kClearance = 0.02F, kReach = 2;
  probes_.clear();
  for (size_t i = 0; i < rays.size(); ++i) {
    const VisibilitySample& sample = visible_[i];
    if (!sample.is(Sample::Seen::kShadowCatcher)) continue;
    const Vec3f up = sample.normal * std::copysign(pixel_at(context_.view, sample.position),
                                                   -dot(sample.normal, rays[i].direction));
    probes_.push_back({sample.position + up * kClearance, kReach, up});
  }
  const std::span<const Hit> above = tracer_.any_coherent(probes_);
  for (size_t next = 0; VisibilitySample & sample : visible_) {
    if (sample.is(Sample::Seen::kShadowCatcher)) sample.under_rim = above[next++].found();
  }
}

std::span<const Sample> CameraTracer::follow(const CameraRays& camera) {
  if (!paths_) {
    PathOptions options = PathOptions::of(settings_);
    options.samples_environment_twice = DecoupledEffort::of(settings_).is_thorough;
    paths_ = make_path_state(context_.tracing, options);
  }
  samples_.assign(camera.rays.size(), {});
  paths_->shade(camera, samples_);
  return samples_;
}

void CameraTracer::sample(const View& view, std::span<const Pixel> pixels, Round round,
                          const std::function<LightSum&(size_t)>& sum_for) {
  const size_t per_batch = kBatchRays / round.count;
  for (size_t first = 0; first < pixels.size(); first += per_batch) {
    const std::span<const Pixel> batch = pixels.subspan(first, std::min(per_batch, pixels.size() - first));
    const std::span<const Sample> samples =
        follow(aim({view, batch, round, seed_, PixelFilter::box(), true}));
    for (size_t i = 0; i < batch.size(); ++i) {
      LightSum& sum = sum_for(first + i);
      for (const Sample& one : samples.subspan(i * round.count, round.count)) sum.add(one);
    }
  }
}

void list_square(Pixel corner, int side, std::vector<Pixel>& pixels) {
  for (int i = 0; i < side * side; ++i) pixels.push_back(morton_pixel(corner, i));
}

}  // namespace raywright
