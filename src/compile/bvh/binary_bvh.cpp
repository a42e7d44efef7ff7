#include "compile/bvh/binary_bvh.h"

#include <functional>

namespace raywright {
namespace {

/// Below this depth groups are halved, which ends within as many levels as a count has bits.
constexpr int kMaxAreaSplitDepth = 48;
static_assert(kMaxAreaSplitDepth + std::numeric_limits<uint32_t>::digits <= kMaxBinaryHeight);

}  // namespace

BinaryBvh::BinaryBvh(const BvhInput& input, double rays) : input_(input), rays_(rays) {
  // Enough for a small model of slivers, and little beside a large one.
  constexpr size_t kLeastSpare = 1 << 20;
  const size_t count = input.primitive_count();
  LargeBlock memory(count * sizeof(BvhPrimitive));
  const std::span primitives(reinterpret_cast<BvhPrimitive*>(memory.data()), count);
  input.write_primitives(primitives);
  build(root_, group_of(primitives), 0, {.spare = std::max(count / 8, kLeastSpare)}, new_arena());
}

ForestCosts BinaryBvh::build(BinaryNode& node, const PrimitiveGroup& group, int depth, SplitBudget budget,
                             Arena& arena) {
  node.bounds = group.box.bounds();
  node.count = static_cast<uint32_t>(group.primitives.size());
  const bool is_small = group.weight <= kLeafWeight;
  const auto is_capsule = [](const BvhPrimitive& primitive) {
    return BvhPrimitive::is_capsule(primitive.number());
  };
  const size_t others = is_small ? std::ranges::partition(group.primitives, std::not_fn(is_capsule)).begin() -
                                       group.primitives.begin()
                                 : 0;
  std::pmr::polymorphic_allocator<> allocator(&arena);
  if (is_small && (others == 0 || others == node.count)) {
    auto* numbers = allocator.allocate_object<uint32_t>(node.count);
    std::ranges::transform(group.primitives, numbers, &BvhPrimitive::number);
    node.numbers = numbers;
    return leaf_costs(node);
  }

  // A leaf holds triangles or capsules, never both.
  auto halves = is_small                     ? halves_of(group.primitives, others)
                : depth < kMaxAreaSplitDepth ? split_by_area(group)
                                             : split_at_median(group);
  // Rays are taken to go where the bulk of the primitives is, however large a ground lies under that.
  if (10 * group.primitives.size() > 9 * input_.primitive_count() && !budget.is_settled)
    budget.rays_per_area = rays_ / group.box.half_area();
  std::optional<SpatialHalves> pieces;
  if (!is_small && depth < kMaxAreaSplitDepth) pieces = split_in_space(input_, group, halves, budget);
  if (pieces) halves = {group_of((*pieces)[0]), group_of((*pieces)[1])};
  const size_t count = halves[0].primitives.size() + halves[1].primitives.size();
  budget.spare = budget.spare + node.count - count;

  node.children = allocator.new_object<std::array<BinaryNode, 2>>()->data();
  std::array<ForestCosts, 2> costs;
  for_each_child(node, 2, [&](size_t side) {
    Arena& own_arena = side == 1 && node.is_worth_tasks() ? new_arena() : arena;
    const SplitBudget share{budget.rays_per_area, budget.spare * halves[side].primitives.size() / count,
                            budget.is_settled || pieces.has_value()};
    costs[side] = build(node.children[side], halves[side], depth + 1, share, own_arena);
  });
  // Pieces have a little room around them.
  for (size_t side = 0; side < 2; ++side) node.bounds.extend(node.children[side].bounds);
  node.height = 1 + std::max(node.children[0].height, node.children[1].height);
  return plan_collapse(node, costs[0], costs[1]);
}

BinaryBvh::Arena& BinaryBvh::new_arena() {
  const std::scoped_lock lock(arenas_mutex_);
  return arenas_.emplace_front();
}

}  // namespace raywright
