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
  /// For each triangle: the face that it is part of.
  std::span<const uint32_t> face_of;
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

/// Each call gives a tangent plane near a point that lies in the last one.
template <typename Surface>
struct TangentFinder {
  const Surface& surface;
  brep::Uv uv;

  RW_KERNEL brep::TangentPlane near(Vec3d point) const { return surface.nearest_to(point); }
};

template <>
struct TangentFinder<brep::SplineSurface> {
  const brep::SplineSurface& surface;
  brep::Uv uv;
  brep::Jet jet{};
  bool has_jet = false;

  RW_KERNEL brep::TangentPlane near(Vec3d point) {
    if (std::exchange(has_jet, true)) {
      const brep::Uv step = jet.step_to(point);
      uv = {uv[0] + step[0], uv[1] + step[1]};
    }
    jet = surface.at(uv);
    return {jet.point, jet.area_vector()};
  }
};

struct TangentMeeting {
  brep::TangentPlane plane;
  double t;
};

/// Newton's method. A line that grazes the triangle may miss the surface, and then stays where it is.
template <typename Surface>
RW_KERNEL TangentMeeting meet_surface(const Surface& surface, const Line& line, brep::Uv uv,
                                      double precision) {
  constexpr int kMostSteps = 8;
  constexpr double kLeastCosine = 0.005;
  TangentFinder<Surface> finder{surface, uv};
  const brep::TangentPlane first = finder.near(line.origin);
  brep::TangentPlane plane = first;
  for (int step = 0; step < kMostSteps; ++step) {
    const double approach = dot(line.direction, plane.normal);
    if (!(square(approach) >
          square(kLeastCosine) * dot(line.direction, line.direction) * dot(plane.normal, plane.normal)))
      break;
    const double t = dot(plane.point - line.origin, plane.normal) / approach;
    const Vec3d apart = line.at(t) - plane.point;
    if (dot(apart, apart) <= square(precision)) return {plane, t};
    plane = finder.near(line.at(t));
  }
  return {first, 0};
}

/// `line` starts on the triangle, where its corners' parameters blend to `uv`.
RW_KERNEL ExactHitOf<float> find_exact_hit(const ExactFaces& faces, uint32_t triangle, const Line& line,
                                           Vec2f uv, Vec3f triangle_normal) {
  const Line own = line.through(faces.to_surfaces);
  const auto [plane, t] = visit_kind(
      [&](const auto& surface) {
        return meet_surface(surface, own, {uv.x, uv.y}, faces.precision);
      },
      faces.surfaces[faces.surface_of[triangle]]);
  const Vec3d normal = faces.to_surfaces.transposed(plane.normal);
  const double scale = copysign(1 / length(normal), dot(normal, to_double(triangle_normal)));
  if (!std::isfinite(scale)) return {};
  return {to_float(normal * scale), static_cast<float>(dot(plane.point - own.origin, plane.normal) * scale),
          static_cast<float>(t)};
}

}  // namespace raywright
