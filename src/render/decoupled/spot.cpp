#include "render/decoupled/spot.h"

#include "kernel/vertex.h"

namespace raywright {

CameraRays Spotter::aim(const Aiming& aiming) {
  aiming.aim(rays_, samplers_);
  return {rays_, samplers_};
}

bool Spotter::is_catcher(const Hit& hit) const {
  if (hit.leaf.kind() != NodeRef::kTriangles || hit.instance != kNone) return false;
  const World& world = tracer_.world();
  const Part& part = world.parts[world.geometry.leaf(hit.leaf).part[hit.lane]];
  return world.materials[world.material_slots[part.first_slot]].catches_shadows;
}

bool Spotter::sees_subject(const Aiming& aiming) {
  return std::ranges::any_of(tracer_.nearest_coherent(aim(aiming).rays),
                             [&](const Hit& hit) { return hit.found() && !is_catcher(hit); });
}

std::span<const Spot> Spotter::look(const Aiming& aiming) {
  constexpr float kGloss = 0.06F;
  const std::span<const Hit> hits = tracer_.nearest_coherent(aim(aiming).rays);
  spots_.resize(hits.size());
  for (size_t i = 0; i < hits.size(); ++i) {
    const Ray& ray = rays_[i];
    const Hit& hit = hits[i];
    if (!hit.found()) {
      spots_[i] = {};
    } else if (is_catcher(hit)) {
      spots_[i] = {Sample::Seen::kShadowCatcher, ray.origin + ray.direction * hit.t,
                   tracer_.world().geometry.leaf(hit.leaf).normal_at(hit.lane)};
    } else if (const SurfacePoint surface = tracer_.surface(ray, hit); surface.material->maps == nullptr) {
      const float side = std::copysign(1.0F, -dot(ray.direction, surface.normal));
      spots_[i] = {Sample::Seen::kSubject, surface.position, surface.shading_normal * side,
                   surface.material->color * surface.tint + Color::all(kGloss)};
    } else {
      const Vertex vertex(tracer_.world(), surface, ray.direction);
      spots_[i] = {Sample::Seen::kSubject, surface.position, vertex.frame.z,
                   vertex.color + Color::all(kGloss)};
    }
  }
  return spots_;
}

}  // namespace raywright
