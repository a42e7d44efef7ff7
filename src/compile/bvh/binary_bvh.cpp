#include "compile/bvh/binary_bvh.h"

#include <functional>

namespace raywright {
namespace {

/// Below this depth groups are halved, which ends within as many levels as a count has bits.
constexpr int kMaxAreaSplitDepth = 48;
static_assert(kMaxAreaSplitDepth + std::numeric_limits<uint32_t>::digits <= kMaxBinaryHeight);

}  // namespace

BinaryBvh::BinaryBvh(std::span<BvhPrimitive> primitives) {
  build(root_, group_of(primitives), 0, new_arena());
}

ForestCosts BinaryBvh::build(BinaryNode& node, const PrimitiveGroup& group, int depth, Arena& arena) {
  node.bounds = group.box.bounds();
  node.count = static_cast<uint32_t>(group.primitives.size());
  const bool is_small = group.weight <= kLeafWeight;
  const auto is_capsule = [](const BvhPrimitive& primitive) {
    return BvhPrimitive::is_capsule(primitive.number());
  };
  const size_t others = is_small ? std::ranges::partition(group.primitives, std::not_fn(is_capsule)).begin() -
                                       group.primitives.begin()
                                 : 0;
  if (is_small && (others == 0 || others == node.count)) return leaf_costs(node);

  // A leaf holds triangles or capsules, never both.
  const auto halves = is_small                     ? halves_of(group.primitives, others)
                      : depth < kMaxAreaSplitDepth ? split_by_area(group)
                                                   : split_at_median(group);
  node.children = std::pmr::polymorphic_allocator<>(&arena).new_object<std::array<BinaryNode, 2>>()->data();
  node.children[0].first = node.first;
  node.children[1].first = node.first + static_cast<uint32_t>(halves[0].primitives.size());

  std::array<ForestCosts, 2> costs;
  for_each_child(node, 2, [&](size_t side) {
    Arena& own_arena = side == 1 && node.is_worth_tasks() ? new_arena() : arena;
    costs[side] = build(node.children[side], halves[side], depth + 1, own_arena);
  });
  node.height = 1 + std::max(node.children[0].height, node.children[1].height);
  return plan_collapse(node, costs[0], costs[1]);
}

BinaryBvh::Arena& BinaryBvh::new_arena() {
  const std::scoped_lock lock(arenas_mutex_);
  return arenas_.emplace_front();
}

}  // namespace raywright
