// The lights that have a place: points and spots, glowing triangles and glowing shapes.
#pragma once

#include <array>
#include <variant>

#include "image/color.h"
#include "kernel/lights/incoming.h"

namespace raywright {

template <typename F>
struct LampSampleOf {
  IncomingLightOf<F> light{};
  /// Where the shadow ray ends: on the near side of the lamp's surface, and clear of it.
  Vec3<F> target{};
};

using LampSample = LampSampleOf<float>;

struct PointLamp {
  /// A cosine that every direction passes.
  static constexpr float kAllRound = -2;

  Vec3f position;
  Color intensity;
  /// The spot's axis, and the cosines at which it starts to fade and is gone.
  Vec3f axis{0, 1, 0};
  float cos_full = kAllRound, cos_edge = kAllRound;
  Vec3f falloff{0, 0, 1};

  RW_KERNEL float divisor_at(float distance) const {
    return falloff.x + distance * (falloff.y + distance * falloff.z);
  }
  /// Of the part of the sphere that it lights.
  RW_KERNEL float cap_depth() const { return std::min(1 - cos_edge, 2.0F); }

  RW_KERNEL LampSample shine_on(Vec3f point) const {
    const float distance = length(position - point);
    if (distance == 0) return {};
    const Vec3f direction = (position - point) / distance;
    // A light that was put on a wall must not be shadowed by it.
    const float margin = rounding_error<float>(64) * (distance + max_component(abs(position)));
    return {{direction, intensity_towards(-direction) / divisor_at(distance), kInfinity},
            position - direction * margin};
  }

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
