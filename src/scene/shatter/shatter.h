// Breaking things into pieces, and flinging those apart.
#pragma once

#include <span>

#include "scene/scene.h"

namespace raywright {

inline constexpr int kDefaultFragments = 40;
inline constexpr int kMaxFragments = 2000;

struct Shard {
  /// In its place in the whole, which is in the space of the whole's parent.
  NodePtr node;
  /// Points that it lies among.
  std::vector<Vec3d> hull;
  Vec3d center;
};

/// Each shape under the node; or, if there is just one mesh, each connected piece of that.
std::vector<Shard> own_parts(const NodePtr& whole);

/// What lies nearest to each of `count` random points of the whole: its Voronoi cells. The fragments of a
/// solid are closed, and fill it exactly. `inside` is for the new faces, and may be null.
std::vector<Shard> voronoi_fragments(const NodePtr& whole, int count, uint32_t seed,
                                     const MaterialPtr& inside);

Bounds3d bounds_of(std::span<const Shard> shards);

struct Burst {
  Vec3d from{};
  /// Each piece moves away from there by this many times its distance.
  double spread = 0;
  /// About how far each has turned, in degrees, on an axis of its own.
  double spin = 0;
  /// A unit vector, and how far all have fallen against it.
  Vec3d up{0, 1, 0};
  double drop = 0;
  /// No piece sinks below this height.
  std::optional<double> floor{};
};

std::vector<NodePtr> fling(std::span<const Shard> shards, const Burst& burst);

}  // namespace raywright
