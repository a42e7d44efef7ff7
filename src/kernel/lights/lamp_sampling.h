// Directions from a point towards a lamp.
#pragma once

#include "kernel/shapes/shape.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"
#include "math/bits.h"

namespace raywright {

/// The solid angle of a sphere as the depth of a cap; 0 from on it or inside it.
RW_KERNEL float cap_depth(const ShapeLamp& lamp, Vec3f from) {
  const float sine_squared = square(lamp.radius) / dot(lamp.corner - from, lamp.corner - from);
  return sine_squared < 1 - rounding_error<float>(64) ? sine_squared / (1 + std::sqrt(1 - sine_squared)) : 0;
}

/// The faces of a lamp's box that a point sees: at most one across each edge. Lengths are in a unit near the
/// box's size, so that their cubes fit a float at any scale.
struct VisibleFaces {
  /// Each face's area times the point's height over it; 0 if it is not seen.
  Vec3f volumes;
  /// 0 for the face at the corner, 1 for the opposite one.
  Vec3f sides;
  /// Of being sampled, near to each one's share of the solid angle.
  Vec3f chances;
  /// The point in units of the edges, and what gives that for a vector.
  Vec3f place;
  std::array<Vec3f, 3> rows;

  RW_KERNEL VisibleFaces(const ShapeLamp& lamp, Vec3f from) {
    const float scale =
        1 / power_of_two_below(max_component(abs(lamp.edges[0]) + abs(lamp.edges[1]) + abs(lamp.edges[2])));
    const std::array<Vec3f, 3> edges{lamp.edges[0] * scale, lamp.edges[1] * scale, lamp.edges[2] * scale};
    const Vec3f offset = (from - lamp.corner) * scale;
    const float volume = dot(edges[0], cross(edges[1], edges[2]));
    for (int i = 0; i < 3; ++i) {
      const Vec3f along = edges[(i + 1) % 3];
      const Vec3f across = edges[(i + 2) % 3];
      rows[i] = cross(along, across) / volume;
      place[i] = dot(rows[i], offset);
      sides[i] = place[i] > 1 ? 1 : 0;
      volumes[i] = std::max({-place[i], place[i] - 1, 0.0F}) * std::abs(volume);
      const Vec3f to_middle = edges[i] * sides[i] + (along + across) * 0.5F - offset;
      const float distance_squared =
          dot(to_middle, to_middle) + (dot(along, along) + dot(across, across)) / 12;
      chances[i] = volumes[i] / (distance_squared * std::sqrt(distance_squared));
    }
    const float sum = chances.x + chances.y + chances.z;
    chances = sum > 0 ? chances / sum : Vec3f{};
  }

  /// By solid angle, for a direction of unit length that meets the box.
  RW_KERNEL float density(Vec3f direction) const {
    Vec3f distances;
    for (int i = 0; i < 3; ++i)
      distances[i] = volumes[i] > 0 ? (sides[i] - place[i]) / dot(rows[i], direction) : 0;
    const int entered = max_axis(distances);
    return chances[entered] > 0
               ? chances[entered] * square(distances[entered]) * distances[entered] / volumes[entered]
               : 0;
  }
};

template <typename F>
RW_KERNEL F triangle_lamp_density(const TriangleLamp& lamp, Vec3<F> direction, F distance) {
  const auto& [a, b, c] = lamp.corners;
  return 2 * square(distance) / abs(dot(spread<F>(cross(b - a, c - a)), direction));
}

/// Of the direction, of unit length, from `from` to a point of the lamp `distance` away.
RW_KERNEL float lamp_density(const Lamp& lamp, Vec3f from, Vec3f direction, float distance) {
  if (const auto* triangle = std::get_if<TriangleLamp>(&lamp))
    return triangle_lamp_density(*triangle, direction, distance);
  const auto& shape = *std::get_if<ShapeLamp>(&lamp);
  if (shape.radius == 0) return VisibleFaces(shape, from).density(direction);
  const float depth = cap_depth(shape, from);
  return depth > 0 ? 1 / (2 * kPi * depth) : 0;
}

RW_KERNEL std::optional<Vec3f> aim_at(const ShapeLamp& lamp, Vec3f from, Vec2f u) {
  if (lamp.radius > 0) {
    const float depth = cap_depth(lamp, from);
    if (depth == 0) return std::nullopt;
    return Frame<float>::around(normalize(lamp.corner - from)).to_world(sample_cap(u, depth));
  }
  const VisibleFaces faces(lamp, from);
  const Vec3f chances = faces.chances;
  if (chances == Vec3f{}) return std::nullopt;
  const int i = choose(chances.x, u.x) ? 0 : choose(chances.y / (chances.y + chances.z), u.x) ? 1 : 2;
  return normalize(lamp.corner - from + lamp.edges[i] * faces.sides[i] + lamp.edges[(i + 1) % 3] * u.x +
                   lamp.edges[(i + 2) % 3] * u.y);
}

/// Sets the surface's position, clearance and normals.
template <typename F, typename Surface>
RW_KERNEL void place_on_lamp(const TriangleLamp& lamp, Vec3<F> weights, Surface& surface) {
  using D = Like<double, F>;
  const Vec3d first = to_double(lamp.corners[0]);
  const Vec3d edge1 = to_double(lamp.corners[1]) - first;
  const Vec3d edge2 = to_double(lamp.corners[2]) - first;
  surface.normal = surface.shading_normal = spread<F>(to_float(normalize(cross(edge1, edge2))));
  const Vec3<D> from_first =
      spread<D>(edge1) * convert<double>(weights.y) + spread<D>(edge2) * convert<double>(weights.z);
  surface.clearance = triangle_clearance(from_first, surface.normal);
  set_position(surface, spread<D>(first) + from_first);
}

RW_KERNEL SurfacePoint point_on(const World& world, const TriangleLamp& lamp, Vec2f u) {
  const Vec3f weights = sample_triangle(u);
  SurfacePoint surface;
  place_on_lamp(lamp, weights, surface);
  read_attributes(world, world.parts[lamp.part], lamp.triangle, weights, surface);
  return surface;
}

/// Where a ray from `from` must end to stay clear of the surface. Rounding its direction moves its far end.
template <typename F, typename Surface>
RW_KERNEL Vec3<F> just_before(const Surface& surface, Vec3<F> from) {
  const Vec3<F> way = surface.position - from;
  const F margin = surface.clearance + rounding_error<float>(16) * dot(abs(way), abs(surface.normal));
  return surface.position - surface.normal * copysign(margin, dot(way, surface.normal));
}

/// Its density is 0 if it found no light.
RW_KERNEL LampSample sample_lamp(const World& world, const Lamp& lamp, Vec3f from, Vec2f u) {
  if (const auto* point = std::get_if<PointLamp>(&lamp)) return point->shine_on(from);
  std::optional<SurfacePoint> surface;
  if (const auto* triangle = std::get_if<TriangleLamp>(&lamp)) {
    surface = point_on(world, *triangle, u);
  } else {
    const auto& shape = *std::get_if<ShapeLamp>(&lamp);
    if (const auto direction = aim_at(shape, from, u))
      surface = shape_surface(world, shape.shape, kNone, {from, kInfinity, *direction});
  }
  if (!surface) return {};
  const float distance = length(surface->position - from);
  const Vec3f direction = (surface->position - from) / distance;
  const float density = lamp_density(lamp, from, direction, distance);
  if (!(density < kInfinity)) return {};
  return {{direction, surface->emission(world, -direction), density}, just_before(*surface, from)};
}

}  // namespace raywright
