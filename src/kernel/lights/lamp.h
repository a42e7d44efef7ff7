// The lights that have a place: points and spots, glowing triangles and glowing shapes.
#pragma once

#include <array>
#include <variant>

#include "image/color.h"
#include "math/transform.h"

namespace raywright {

struct PointLamp {
  Vec3f position;
  Color intensity;
  /// The spot's axis, and the cosines at which it starts to fade and is gone.
  Vec3f axis;
  float cos_full, cos_edge;

  RW_KERNEL Color intensity_towards(Vec3f direction) const {
    const float cosine = dot(direction, axis);
    if (cosine >= cos_full) return intensity;
    return cosine > cos_edge ? intensity * smoothstep(cos_edge, cos_full, cosine) : Color{};
  }
};

struct TriangleLamp {
  std::array<Vec3f, 3> corners;
  uint32_t part, triangle;
};

/// Any shape can glow. Rays are aimed at something simple around it, and those that miss the shape bring no
/// light.
struct ShapeLamp {
  uint32_t shape;
  /// If the shape is a round sphere, its radius, with `corner` as its centre. Otherwise 0.
  float radius;
  /// A box around the shape, which may be skewed.
  Vec3f corner;
  std::array<Vec3f, 3> edges;
};

using Lamp = std::variant<PointLamp, TriangleLamp, ShapeLamp>;

}  // namespace raywright
