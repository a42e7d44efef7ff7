// Directions from a point towards a glowing shape.
#pragma once

#include <optional>

#include "kernel/light/emitter.h"
#include "math/bits.h"
#include "math/transform.h"
#include "math/warp.h"

namespace raywright {

/// Whether a transform makes a sphere of a sphere.
RW_KERNEL bool keeps_spheres(const Transform& t) {
  const Vec3d squares{dot(t.x, t.x), dot(t.y, t.y), dot(t.z, t.z)};
  const double skew = length(Vec3d{dot(t.x, t.y), dot(t.y, t.z), dot(t.z, t.x)});
  return max_component(squares) - min_component(squares) + skew <= squares.x * rounding_error<float>(1);
}

RW_KERNEL ShapeEmitter transformed(ShapeEmitter emitter, const Transform& transform) {
  if (emitter.radius > 0 && !keeps_spheres(transform)) {
    const float side = 2 * emitter.radius;
    emitter.edges = {Vec3f{side, 0, 0}, Vec3f{0, side, 0}, Vec3f{0, 0, side}};
    emitter.corner -= Vec3f::all(emitter.radius);
    emitter.radius = 0;
  }
  emitter.radius = static_cast<float>(emitter.radius * length(transform.x));
  emitter.corner = to_float(transform.point(to_double(emitter.corner)));
  for (Vec3f& edge : emitter.edges) edge = to_float(transform.vector(to_double(edge)));
  return emitter;
}

/// A glowing sphere, which is sampled evenly over its solid angle.
template <typename F>
struct BallOf {
  Vec3<F> center;
  F radius;

  /// 0 from on it or inside it.
  RW_KERNEL F pdf(Vec3<F> from) const {
    return pick(cap_depth(from) > 0, 1 / (2 * kPi * cap_depth(from)), F(0));
  }

  RW_KERNEL Vec3<F> aim(Vec3<F> from, Vec2<F> u) const {
    return Frame<F>::around(normalize(center - from)).to_world(sample_cap(u, cap_depth(from)));
  }

  RW_KERNEL F cap_depth(Vec3<F> from) const {
    const F sine_squared = square(radius) / dot(center - from, center - from);
    return pick(sine_squared < 1 - rounding_error<float>(64),
                sine_squared / (1 + safe_sqrt(1 - sine_squared)), F(0));
  }
};

/// The faces of an emitter's box that a point sees: at most one across each edge. Lengths are in a unit near
/// the box's size, so that their cubes fit a float at any scale.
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

  RW_KERNEL VisibleFaces(const ShapeEmitter& emitter, Vec3f from) {
    const float scale = 1 / power_of_two_below(max_component(abs(emitter.edges[0]) + abs(emitter.edges[1]) +
                                                             abs(emitter.edges[2])));
    const std::array<Vec3f, 3> edges{emitter.edges[0] * scale, emitter.edges[1] * scale,
                                     emitter.edges[2] * scale};
    const Vec3f offset = (from - emitter.corner) * scale;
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
  RW_KERNEL float pdf(Vec3f direction) const {
    Vec3f distances;
    for (int i = 0; i < 3; ++i)
      distances[i] = volumes[i] > 0 ? (sides[i] - place[i]) / dot(rows[i], direction) : 0;
    const int entered = max_axis(distances);
    return chances[entered] > 0
               ? chances[entered] * square(distances[entered]) * distances[entered] / volumes[entered]
               : 0;
  }
};

RW_KERNEL std::optional<Vec3f> aim_at_box(const ShapeEmitter& emitter, Vec3f from, Vec2f u) {
  const VisibleFaces faces(emitter, from);
  const Vec3f chances = faces.chances;
  if (chances == Vec3f{}) return std::nullopt;
  const int i = choose(chances.x, u.x) ? 0 : choose(chances.y / (chances.y + chances.z), u.x) ? 1 : 2;
  return normalize(emitter.corner - from + emitter.edges[i] * faces.sides[i] +
                   emitter.edges[(i + 1) % 3] * u.x + emitter.edges[(i + 2) % 3] * u.y);
}

}  // namespace raywright
