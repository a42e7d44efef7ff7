// Moving a hit from a triangle onto the exact surface that the triangle stands for.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/brep/exact_surface.h"

namespace raywright {

/// The surfaces of one placed mesh.
struct ExactFaces {
  /// From the space of the BVH that holds the mesh.
  Transform to_surfaces;
  std::span<const brep::ExactSurface> surfaces;
  /// For each triangle: one of those, or kNone if it is exact itself.
  std::span<const uint32_t> surface_of;
  /// How near the line a point of the surface must be.
  double precision;
};

template <typename F>
struct ExactHitOf {
  /// Of unit length, on the triangle's side; zero if the surface has none there.
  Vec3<F> normal;
  /// From the triangle to the surface: along that normal, and in the line's t.
  F sag, shift;
};

/// `line` starts on the triangle, where its corners' parameters blend to `uv`.
RW_KERNEL_CALL ExactHitOf<float> find_exact_hit(const ExactFaces& faces, uint32_t triangle, const Line& line,
                                                Vec2f uv, Vec3f triangle_normal);

}  // namespace raywright
