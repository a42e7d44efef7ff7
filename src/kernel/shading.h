// From a surface to its material's BSDF.
#pragma once

#include "kernel/materials/diffuse.h"
#include "kernel/materials/glass.h"
#include "kernel/materials/pbr.h"
#include "kernel/surface_point.h"

namespace raywright {

/// A surface as seen from one direction.
struct ShadingPoint {
  const SurfacePoint& surface;
  /// 1 from the front or outside, -1 from behind or inside.
  float side;
  /// Its z is the shading normal, on the viewer's side.
  Frame<float> frame;
  /// Towards the viewer, in that frame; always above the horizon.
  Vec3f out;

  RW_KERNEL ShadingPoint(const SurfacePoint& surface, Vec3f towards_viewer)
      : surface(surface),
        side(std::copysign(1.0F, dot(towards_viewer, surface.normal))),
        frame(Frame<float>::around(
            facing_normal(surface.normal * side, surface.shading_normal * side, towards_viewer))),
        out(frame.to_local(towards_viewer)) {
    out.z = std::max(out.z, std::numeric_limits<float>::epsilon());
  }

  /// A ray in the local direction `in`. One that grazes a bulging facet starts from the curved surface, so
  /// that the edge of a shadow does not follow the facets (after Hanika 2021, "Hacking the shadow
  /// terminator").
  RW_KERNEL Ray leave(Vec3f in, Vec3f direction) const {
    if (in.z < 0) return {surface.just_off(-side), kInfinity, direction};
    const float lift = std::max(surface.sag * side, 0.0F) * std::clamp(2 - 4 * in.z, 0.0F, 1.0F);
    return {surface.position + surface.normal * (side * (surface.clearance + lift)), kInfinity, direction};
  }

 private:
  /// Where a shading normal would mirror the viewer into the surface, it is turned until the mirror image
  /// just clears (Keller et al. 2017, "The Iray light transport simulation and rendering system", A.3).
  RW_KERNEL static Vec3f facing_normal(Vec3f geometric, Vec3f shading, Vec3f towards_viewer) {
    const Vec3f mirrored = reflect(towards_viewer, shading);
    const float shortfall = 0.25F * std::min(dot(towards_viewer, geometric), 0.1F) - dot(mirrored, geometric);
    if (shortfall <= 0) return shading;
    const Vec3f halfway = towards_viewer + normalize(mirrored + geometric * shortfall);
    return dot(halfway, geometric) > 0 ? normalize(halfway) : geometric;
  }
};

/// Calls `use(bsdf)` with the BSDF of the point's material. Each has sharp(), respond(in) and sample(u).
template <typename Use>
RW_KERNEL void with_bsdf(const World& world, const ShadingPoint& point, Color color, const Use& use) {
  const WorldMaterial& material = *point.surface.material;
  switch (material.kind) {
    default: return use(DiffuseBsdf{color});
    case Material::Kind::kPbr:
      return use(PbrBsdf(world.tables->ggx_albedo, point.out, color, material.metallic, material.roughness,
                         square((material.ior - 1) / (material.ior + 1))));
    case Material::Kind::kGlass:
      return use(GlassBsdf{point.out, point.side > 0 ? material.ior : 1 / material.ior});
  }
}

}  // namespace raywright
