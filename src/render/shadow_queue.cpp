#include "render/shadow_queue.h"

#include "kernel/materials/classic.h"
#include "kernel/media.h"

namespace raywright {
namespace {

/// Only a ray with an end can stay within a medium.
Color left_at_end(const ShadowQueue::Light& light, const Ray& ray) {
  if (light.medium == nullptr || ray.t_max == kInfinity) return light.color;
  return light.color * transmittance(light.medium, length(ray.direction));
}

Color share_let_through(const ShadowQueue::Light& light, const Vertex& vertex) {
  if (vertex.lets_pass(0) || (light.passes_lamps && vertex.values().emission != Color{}))
    return Color::all(1);
  if (!light.passes_glass) return Color::all(1 - vertex.alpha);
  // The ray is not bent, so it must not be reflected totally either.
  const float reflectance = refraction(vertex.out.z, std::max(vertex.eta, 1 / vertex.eta)).reflectance;
  return mix(Color::all(1), clear_share(vertex.values(), vertex.color) * (1 - reflectance), vertex.alpha);
}

}  // namespace

ShadowQueue::ShadowQueue(Tracing& tracing, Receiver receiver, bool coherent)
    : tracer_(tracing),
      receiver_(std::move(receiver)),
      coherent_(coherent),
      has_holes_(!tracing.world.media.solids.empty()) {
  for (const WorldMaterial& material : tracing.world.materials) {
    has_holes_ = has_holes_ || material.uses_alpha;
    has_glass_ = has_glass_ || clear_share(material, Color::all(1)) != Color{};
    has_lamps_ = has_lamps_ || material.emission != Color{};
  }
}

bool ShadowQueue::may_get_through(const Light& light) const {
  return has_holes_ || (has_glass_ && light.passes_glass) || (has_lamps_ && light.passes_lamps);
}

void ShadowQueue::flush() {
  const std::span<const uint8_t> blocked =
      coherent_ ? tracer_.occluded_coherent(rays_) : tracer_.occluded(rays_);
  std::vector<Ray> doubtful;
  std::vector<uint32_t> numbers;
  for (uint32_t i = 0; i < rays_.size(); ++i) {
    if (may_get_through(lights_[i]) && blocked[i] != 0) {
      doubtful.push_back(rays_[i]);
      numbers.push_back(i);
    } else {
      lights_[i].color = left_at_end(lights_[i], rays_[i]) * static_cast<float>(1 - blocked[i]);
    }
  }
  follow(std::move(doubtful), std::move(numbers));
  receiver_(lights_);
  rays_.clear();
  lights_.clear();
}

void ShadowQueue::follow(std::vector<Ray> rays, std::vector<uint32_t> numbers) {
  constexpr int kMostSurfaces = 256;
  for (int surfaces = 0; surfaces < kMostSurfaces && !rays.empty(); ++surfaces) {
    const std::span<const Hit> hits = tracer_.nearest(rays);
    size_t kept = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
      const Ray ray = rays[i];
      Light& light = lights_[numbers[i]];
      if (!hits[i].found()) {
        light.color = left_at_end(light, ray);
        continue;
      }
      const float speed = length(ray.direction);
      const Vertex vertex(tracer_.world(), tracer_.surface(ray, hits[i]), ray.direction / speed,
                          light.medium);
      light.color *= transmittance(light.medium, hits[i].t * speed) * share_let_through(light, vertex);
      if (light.color == Color{}) continue;
      light.medium = vertex.beyond;
      const Ray onwards = vertex.surface.ray_through(ray.direction);
      const Ray& whole = rays_[numbers[i]];
      rays[kept] = ray.t_max == kInfinity ? onwards : ray_to(whole.origin + whole.direction, onwards);
      // Stepping over the surface may have passed the end.
      if (dot(rays[kept].direction, vertex.surface.normal) * vertex.side < 0) numbers[kept++] = numbers[i];
    }
    rays.resize(kept);
    numbers.resize(kept);
  }
  for (const uint32_t number : numbers) lights_[number].color = {};
}

}  // namespace raywright
