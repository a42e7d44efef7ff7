// Choosing one of many lamps, in proportion to a guess at what each gives a point (Conty Estevez and Kulla
// 2018, "Importance sampling of many lights with adaptive tree splitting").
#pragma once

#include <span>

#include "kernel/lights/lamp.h"
#include "math/warp.h"

namespace raywright {

/// A bound on some lamps.
struct LampCluster {
  Vec3f center;
  float radius;
  /// Their normals, or their axes, lie within `spread` of this; light leaves within `reach` of those. Each
  /// angle is kept as its cosine and sine.
  Vec3f axis;
  Vec2f spread;
  float cos_reach;
  /// Their greatest intensities, summed.
  float intensity;

  template <typename F>
  RW_KERNEL F importance(Vec3<F> point) const {
    const Vec3<F> offset = point - raywright::spread<F>(center);
    const F distance_squared =
        max(dot(offset, offset), F(max(square(radius), std::numeric_limits<float>::min())));
    const auto outside = distance_squared != square(radius);
    if (spread.x == -1 || !any(outside)) return intensity / distance_squared;
    const F inverse_distance = 1 / sqrt(distance_squared);
    const auto less = [](Vec2<F> a, Vec2<F> b) {
      return pick(a.x > b.x, Vec2<F>{1, 0}, Vec2<F>{a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y});
    };
    const F cosine = dot(offset, raywright::spread<F>(axis)) * inverse_distance;
    const F sin_size = radius * inverse_distance;
    const F nearest = less(less({cosine, safe_sqrt(1 - square(cosine))}, {spread.x, spread.y}),
                           {safe_sqrt(1 - square(sin_size)), sin_size})
                          .x;
    // A spot is as bright at its edge as on its axis, and a wide one shines backwards.
    const F share = pick(nearest < cos_reach, F(0), max(nearest, F(0.125F)));
    return pick(outside, share, F(1)) * intensity * square(inverse_distance);
  }
};

/// A binary tree in depth-first order: a node's first child follows it.
struct LampNode {
  LampCluster cluster;
  /// kNone in a leaf.
  uint32_t second_child;
  uint32_t lamp;
};

struct LampChoice {
  uint32_t lamp;
  /// 0 if no lamp reaches the point.
  float chance;
};

struct LampTree {
  std::span<const Lamp> lamps{};
  std::span<const LampNode> nodes{};
  /// For each lamp, its leaf.
  std::span<const uint32_t> leaves{};

  /// Among those under a node.
  RW_KERNEL LampChoice choose_for(Vec3f point, double u, uint32_t node = 0) const {
    float chance = 1;
    while (nodes[node].second_child != kNone) {
      const float first = first_child_chance(node, point);
      if (std::isnan(first)) return {0, 0};
      const bool take_first = u < first;
      const float taken = take_first ? first : 1 - first;
      u = std::min<double>((take_first ? u : u - first) / taken, kBelowOne);
      chance *= taken;
      node = take_first ? node + 1 : nodes[node].second_child;
    }
    return {nodes[node].lamp, chance};
  }

  RW_KERNEL float chance_of(uint32_t lamp, Vec3f point) const {
    float chance = 1;
    for (uint32_t node = 0; node != leaves[lamp];) {
      const float first = first_child_chance(node, point);
      if (std::isnan(first)) return 0;
      const bool in_first = leaves[lamp] < nodes[node].second_child;
      chance *= in_first ? first : 1 - first;
      node = in_first ? node + 1 : nodes[node].second_child;
    }
    return chance;
  }

  /// NaN if neither child reaches the point.
  template <typename F>
  RW_KERNEL F first_child_chance(uint32_t node, Vec3<F> point) const {
    const F first = nodes[node + 1].cluster.importance(point);
    return first / (first + nodes[nodes[node].second_child].cluster.importance(point));
  }
};

}  // namespace raywright
