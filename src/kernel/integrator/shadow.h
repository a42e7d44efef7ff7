// Light that counts only if nothing blocks it, and what masks, glass and media leave of it.
#pragma once

#include "kernel/classic_terms.h"
#include "kernel/medium/medium.h"

namespace raywright {

/// What is at the far end of a shadow ray.
enum ShadowTarget : uint8_t {
  kToLight,
  kToStandIn,  ///< a point that stands in for a glowing shape, which must not block it
  kToCamera,
};

template <typename F>
struct ShadowLightOf {
  using U = Like<uint32_t, F>;

  Vec3<F> color;
  /// The caller's own, to know it again.
  U slot;
  /// Where the ray starts.
  MediumOf<F> medium = nullptr;
  /// 1 if it does, tinted but not bent, which is not physical. Holes that alpha makes always let light
  /// through.
  U passes_glass = 0;
  U target = uint32_t{kToLight};
};

using ShadowLight = ShadowLightOf<float>;

template <typename F>
RW_KERNEL RayOf<F> ray_to(Vec3<F> target, const RayOf<F>& leaving) {
  return {leaving.origin, 1, target - leaving.origin, leaving.time};
}

/// What a world or a material has that a blocked shadow ray might yet get through.
struct SeeThrough {
  /// A ray that has passed this many is taken to be blocked.
  static constexpr int kMostSurfaces = 256;

  bool masks, glass = false, emitters = false, backs = false;

  explicit SeeThrough(const World& world) : masks(!world.media.solids.empty()) {
    for (const WorldMaterial& material : world.materials) {
      masks = masks || material.uses_alpha || material.camera_only;
      backs = backs || material.one_sided;
      glass = glass || material.is(MaterialTrait::kClear);
      emitters = emitters || material.emits();
    }
  }

  explicit SeeThrough(const WorldMaterial& material)
      : masks(material.is(MaterialTrait::kMasked) || material.is(MaterialTrait::kCameraOnly) ||
              material.is(MaterialTrait::kHasMedia)),
        glass(material.is(MaterialTrait::kClear)),
        emitters(material.is(MaterialTrait::kEmissive)),
        backs(material.is(MaterialTrait::kOneSided)) {}

  /// For a ray to a light.
  bool any() const { return masks || glass || emitters; }

  RW_KERNEL bool may_pass(const ShadowLight& light) const {
    return masks || (glass && light.passes_glass != 0) || (emitters && light.target == kToStandIn) ||
           (backs && light.target == kToCamera);
  }
};

RW_KERNEL Color with_transmittance(const ShadowLight& light, const Ray& ray) {
  return light.medium == nullptr ? light.color : light.color * transmittance(light.medium, ray);
}

RW_KERNEL Color surface_transmittance(const ShadowLight& light, const Vertex& vertex) {
  const Color passed = Color::all(light.passes_glass != 0 ? 1 : 1 / vertex.radiance_step());
  const bool is_culled = light.target == kToCamera ? vertex.is(MaterialTrait::kOneSided) && vertex.side > 0
                                                   : vertex.is(MaterialTrait::kCameraOnly);
  if (is_culled || vertex.lets_pass(0) || (light.target == kToStandIn && vertex.is(MaterialTrait::kEmissive)))
    return passed;
  if (light.passes_glass == 0 || !vertex.is(MaterialTrait::kClear)) return passed * (1 - vertex.alpha);
  // The ray is not bent, so it must not be reflected totally either.
  const float reflectance = refraction(vertex.out.z, std::max(vertex.eta, 1 / vertex.eta)).reflectance;
  return mix(Color::all(1), bsdf_terms(vertex).clear * (1 - reflectance), vertex.alpha);
}

/// Takes a light through the surface that its ray has met at `t`, and makes that the ray onwards. `whole` is
/// the ray that it started with. Returns whether it has farther to go.
RW_KERNEL bool pass_through(const World& world, const SurfacePoint& surface, float t, const Ray& whole,
                            Ray& ray, ShadowLight& light) {
  const Vertex vertex(world, surface, ray.direction / length(ray.direction), light.medium);
  light.color *= surface_transmittance(light, vertex);
  if (light.color != Color{}) light.color = with_transmittance(light, {ray.origin, t, ray.direction});
  if (light.color == Color{}) return false;
  light.medium = vertex.far_medium;
  const Ray onwards = vertex.surface.ray_through(ray.direction);
  ray = whole.t_max == kInfinity ? onwards : ray_to(whole.origin + whole.direction, onwards);
  // Stepping over the surface may have passed the end.
  return dot(ray.direction, vertex.surface.normal) * vertex.side < 0;
}

}  // namespace raywright
