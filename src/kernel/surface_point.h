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
  Vec2f uv{};
  Color tint = Color::all(1);
  const WorldMaterial* material;

  /// Where rays start on the normal's side (`side` = 1) or on the other (-1).
  RW_KERNEL Vec3f just_off(float side) const { return position + normal * (side * clearance); }

  RW_KERNEL Color color(const World& world) const {
    const Color plain = material->color * tint;
    return material->color_texture.empty()
               ? plain
               : plain * material->color_texture.at(uv, world.tables->linear_levels);
  }
};

/// What rounding a position to floats, and then stepping off it, can add along the normal.
RW_KERNEL float position_error(Vec3f position, Vec3f normal) {
  return rounding_error<float>(3) * dot(abs(position), abs(normal));
}

}  // namespace raywright
