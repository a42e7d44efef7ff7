// What the BVH builder sorts: boxes, in a form that suits 4-lane vector instructions.
#pragma once

#include <bit>

#include "kernel/bvh/bvh.h"
#include "math/four_lanes.h"

namespace raywright {

/// Not initialised by default, so that bins which are not used cost nothing.
struct Box4 {
  Float4 lower, upper;

  static Box4 empty() { return {Float4{} + kInfinity, Float4{} - kInfinity}; }
  void extend(const Box4& other) {
    lower = min(lower, other.lower);
    upper = max(upper, other.upper);
  }
  /// Proportional to the chance that a ray meets it.
  float half_area() const {
    const Float4 size = upper - lower;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
  }
  Bounds3f bounds() const { return {{lower[0], lower[1], lower[2]}, {upper[0], upper[1], upper[2]}}; }
};

/// A triangle or a capsule weighs 1. An item weighs as much as a full leaf, so it never shares one.
inline constexpr uint32_t kLeafWeight = kBvhWidth;

/// What a weight counts for in the surface area heuristic. Half of it is rounded up to whole leaves: that
/// fills them, yet does not put strangers together just to fill one.
template <typename Weight>
Weight weight_in_leaves(Weight weight) {
  return weight + ((weight + (kBvhWidth - 1)) & -kBvhWidth);
}

inline float leaf_cost(const Box4& box, uint32_t weight) {
  return box.half_area() * static_cast<float>(weight_in_leaves(int64_t{weight}));
}

/// The box of a triangle or a piece of one, a capsule or an item. The two spare lanes hold its number and its
/// size.
struct BvhPrimitive {
  /// Set in the number of an item.
  static constexpr uint32_t kItemBit = 1U << 31;
  static constexpr uint32_t kCapsuleBit = 1U << 30;

  Box4 box;

  static BvhPrimitive around(Box4 box, uint32_t number) {
    const Float4 size = box.upper - box.lower;
    box.lower[3] = std::bit_cast<float>(number);
    box.upper[3] = size[0] + size[1] + size[2];
    return {box};
  }

  static bool is_capsule(uint32_t number) { return (number & kCapsuleBit) != 0; }
  uint32_t number() const { return std::bit_cast<uint32_t>(float{box.lower[3]}); }
  bool is_triangle() const { return number() < kCapsuleBit; }
  uint32_t weight() const { return (number() & kItemBit) != 0 ? kLeafWeight : 1; }

  /// What splits go by: twice the centre and, as a fourth axis, the size (Vinkler, Bittner and Havran 2017).
  /// The size parts a ground or a wall from the small things around its centre.
  Float4 key() const {
    return std::bit_cast<Float4>(std::bit_cast<Int4>(box.lower) & Int4{-1, -1, -1, 0}) + box.upper;
  }
};

}  // namespace raywright
