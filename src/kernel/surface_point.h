// A point on a surface, and rays that leave it.
#pragma once

#include "kernel/ray.h"
#include "kernel/world.h"

namespace raywright {

struct SurfacePoint {
  Vec3f position;
  /// A ray that starts this far along the normal, either way, is clear of the surface, whatever was and will
  /// be rounded on the way.
  float clearance;
  /// Of unit length, out of a solid.
  Vec3f normal;
  /// Of unit length, on the same side.
  Vec3f shading_normal;
  /// How far a facet lies inside the curved surface that its shading suggests; negative where that is hollow.
  float sag = 0;
  Vec2f uv{}, second_uv{};
  /// Of u and v along the surface, at one scale for both. Only for a material with a normal map.
  std::array<Vec3f, 2> uv_gradients{};
  Color tint = Color::all(1);
  const WorldMaterial* material;
  /// Which of the world's lamps it is on, if any.
  uint32_t lamp = kNone;
  /// On a mesh: the triangle, and the weights of its second and third corners.
  uint32_t part = kNone, triangle = 0;
  Vec2f weights{};

  /// Takes all but the position from an object's space to the one around it.
  RW_KERNEL void carry_out_of(const Transform& to_object) {
    const Vec3d carried = to_object.transposed(to_double(normal));
    const double height_scale = 1 / length(carried);
    const bool flat = shading_normal == normal;
    normal = to_float(carried * height_scale);
    shading_normal = flat ? normal : to_float(normalize(to_object.transposed(to_double(shading_normal))));
    if (material->has_normal_map()) {
      for (Vec3f& gradient : uv_gradients)
        gradient = to_float(to_object.transposed(to_double(gradient)) * height_scale);
    }
    sag *= static_cast<float>(height_scale);
    clearance *= static_cast<float>(height_scale);
  }

  /// Where rays start on the normal's side (`side` = 1) or on the other (-1).
  RW_KERNEL Vec3f just_off(float side) const { return position + normal * (side * clearance); }

  /// The ray that goes straight on, as if the surface were not there.
  RW_KERNEL Ray ray_through(Vec3f direction) const {
    return {just_off(std::copysign(1.0F, dot(direction, normal))), kInfinity, direction};
  }

  /// The material must have that map.
  RW_KERNEL Rgba read(const World& world, MapSlot slot) const {
    const TextureView& map = material->maps[slot];
    return map.at(map.layout.second_uvs ? second_uv : uv,
                  slot < kRoughnessMap ? world.tables->srgb_levels : world.tables->linear_levels);
  }

  RW_KERNEL Color emission(const World& world, Vec3f towards) const {
    if (dot(towards, normal) <= 0 && !material->two_sided_emission) return {};
    const Color own =
        material->kind == Material::Kind::kUnlit ? material->emission * tint : material->emission;
    return material->has_map(kEmissionMap) ? own * read(world, kEmissionMap).color : own;
  }
};

/// The first five members of a SurfacePoint. What is a template over `Surface` takes either.
template <typename F>
struct BareSurface {
  Vec3<F> position;
  F clearance;
  Vec3<F> normal, shading_normal;
  F sag;
};

/// Allows for rounding it to floats, and then for stepping off it.
template <typename Surface, typename D>
RW_KERNEL void set_position(Surface& surface, Vec3<D> exact) {
  surface.position = to_float(exact);
  surface.clearance =
      surface.clearance + rounding_error<float>(3) * dot(abs(surface.position), abs(surface.normal));
}

/// Where a ray starts that leaves on the given side, at this cosine to the shading normal. One that grazes a
/// bulging facet starts from the curved surface, so that the edge of a shadow does not follow the facets
/// (after Hanika 2021, "Hacking the shadow terminator").
template <typename Surface, typename F>
RW_KERNEL Vec3<F> leaving_point(const Surface& surface, F side, F cosine) {
  const F lift = max(surface.sag * side, F(0)) * min(max(2 - 4 * cosine, F(0)), F(1));
  return surface.position + surface.normal * (side * (surface.clearance + lift));
}

}  // namespace raywright
