// Choosing one of many emitters, in proportion to a guess at what each gives a point (Conty Estevez and Kulla
// 2018, "Importance sampling of many lights with adaptive tree splitting").
#pragma once

#include <span>

#include "kernel/light/emitter.h"
#include "math/warp.h"

namespace raywright {

/// A bound on some emitters.
template <typename F>
struct EmitterClusterOf {
  Vec3<F> center;
  F radius;
  /// Their normals, or their axes, lie within `spread` of this; light leaves within `reach` of those. Each
  /// angle is kept as its cosine and sine.
  Vec3<F> axis;
  Vec2<F> spread;
  F cos_reach;
  /// Their greatest intensities, summed.
  F intensity;

  RW_KERNEL F importance(Vec3<F> point) const {
    const Vec3<F> offset = point - center;
    const F distance_squared =
        max(dot(offset, offset), max(square(radius), F(std::numeric_limits<float>::min())));
    const MaskOf<F> may_face_away = spread.x != -1 && distance_squared != square(radius);
    if (!any(may_face_away)) return intensity / distance_squared;
    const F inverse_distance = 1 / sqrt(distance_squared);
    const auto less = [](Vec2<F> a, Vec2<F> b) {
      return pick(a.x > b.x, Vec2<F>{1, 0}, Vec2<F>{a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y});
    };
    const F cosine = dot(offset, axis) * inverse_distance;
    const F sin_size = radius * inverse_distance;
    const F nearest = less(less({cosine, safe_sqrt(1 - square(cosine))}, spread),
                           {safe_sqrt(1 - square(sin_size)), sin_size})
                          .x;
    // A spot is as bright at its edge as on its axis, and a wide one shines backwards.
    const F share = pick(nearest < cos_reach, F(0), max(nearest, F(0.125F)));
    return pick(may_face_away, share, F(1)) * intensity * square(inverse_distance);
  }
};

using EmitterCluster = EmitterClusterOf<float>;

/// A binary tree in depth-first order: a node's first child follows it.
template <typename F>
struct EmitterNodeOf {
  EmitterClusterOf<F> cluster;
  /// kNone in a leaf.
  Like<uint32_t, F> second_child;
  Like<uint32_t, F> emitter;
};

using EmitterNode = EmitterNodeOf<float>;

template <typename F>
struct EmitterChoiceOf {
  Like<int, F> emitter;
  /// 0 if no emitter reaches the point.
  F chance;
};

/// One tree, or several. The functions take each lane's root, which is 0 for the first.
struct LightBvh {
  std::span<const Emitter> emitters{};
  std::span<const EmitterNode> nodes{};
  /// For each emitter, its leaf.
  std::span<const uint32_t> leaves{};

  /// Leaves `u` uniform again. Each level uses up a bit or so, and a float would run out among a million
  /// emitters.
  template <typename F>
  RW_KERNEL EmitterChoiceOf<F> choose_for(Like<uint32_t, F> root, const Vec3<F>& point, Like<double, F>& u,
                                          MaskOf<F> lanes) const {
    return choose<F>(root, ImportanceAt<F>{point}, u, lanes);
  }

  RW_KERNEL EmitterChoiceOf<float> choose_by_intensity(uint32_t root, double& u) const {
    return choose<float>(
        root, [](const EmitterCluster& cluster) { return cluster.intensity; }, u, true);
  }

  template <typename F>
  RW_KERNEL F chance_of(Like<uint32_t, F> root, Like<int, F> emitter, const Vec3<F>& point,
                        MaskOf<F> lanes) const {
    const Like<uint32_t, F> leaf = gather(leaves.data(), emitter);
    return descend<F>(root, ImportanceAt<F>{point}, lanes,
                      [&](F /*first*/, Like<uint32_t, F> second_child) { return leaf < second_child; })
        .chance;
  }

 private:
  template <typename F>
  struct ImportanceAt {
    const Vec3<F>& point;

    RW_KERNEL F operator()(const EmitterClusterOf<F>& cluster) const { return cluster.importance(point); }
  };

  template <typename F, typename ImportanceOf>
  RW_KERNEL EmitterChoiceOf<F> choose(Like<uint32_t, F> root, const ImportanceOf& importance_of,
                                      Like<double, F>& u, MaskOf<F> lanes) const {
    return descend<F>(root, importance_of, lanes, [&](F first, Like<uint32_t, F> /*second_child*/) {
      const MaskOf<F> takes_first = convert<float>(u - convert<double>(first)) < 0;
      u = (u - convert<double>(pick(takes_first, F(0), first))) /
          convert<double>(pick(takes_first, first, 1 - first));
      u = min(u, Like<double, F>(kBelowOne));
      return takes_first;
    });
  }

  /// Each lane goes down to a leaf. `takes_first(its chance, the other's number)` picks between two children.
  /// A lane that has arrived is given a chance of 1.
  template <typename F, typename ImportanceOf, typename TakesFirst>
  RW_KERNEL EmitterChoiceOf<F> descend(Like<uint32_t, F> node, const ImportanceOf& importance_of,
                                       MaskOf<F> lanes, const TakesFirst& takes_first) const {
    using U = Like<uint32_t, F>;
    const EmitterNodeOf<F> root = gather_struct(nodes.data(), convert<int>(node));
    U second_child = root.second_child, emitter = root.emitter;
    F chance = 1;
    for (MaskOf<F> going = lanes && second_child != kNone; any(going);) {
      const auto child = [&](U number) {
        return gather_struct(nodes.data(), filled(going, convert<int>(number)));
      };
      const EmitterNodeOf<F> one = child(node + 1), other = child(second_child);
      const F importance = importance_of(one.cluster);
      // NaN if neither child reaches the point.
      const F first = pick(going, importance / (importance + importance_of(other.cluster)), F(1));
      const MaskOf<F> in_first = takes_first(first, second_child);
      chance = pick(going, pick(first >= 0, chance * pick(in_first, first, 1 - first), F(0)), chance);
      node = pick(in_first, node + 1, second_child);
      second_child = pick(in_first, one.second_child, other.second_child);
      emitter = pick(going, pick(in_first, one.emitter, other.emitter), emitter);
      going = going && chance > 0 && second_child != kNone;
    }
    return {convert<int>(emitter), chance};
  }
};

}  // namespace raywright
