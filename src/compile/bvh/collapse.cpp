#include "compile/bvh/collapse.h"

namespace raywright {
namespace {

constexpr int kBitsInOrderEntry = 4;

/// Proportional to the chance that a ray meets the box.
double half_area(const Bounds3f& box) {
  const Vec3d size = to_double(box.size());
  return size.x * (size.y + size.z) + size.y * size.z;
}

/// Some of a wide node's children, from the farthest to the nearest for each octant.
struct Run {
  decltype(BvhNode::order) order;
  uint32_t count;
};

Run join(const BinaryNode& parent, const Run& first, const Run& second) {
  const Vec3f step = parent.children[1].bounds.center() - parent.children[0].bounds.center();
  const Bounds3f signed_step{step, -step};
  Run run{{}, first.count + second.count};
  for (int octant = 0; octant < 8; ++octant) {
    const Vec3f along = signed_step.corner(octant);
    const uint32_t first_is_near = second.order[octant] | first.order[octant]
                                                              << kBitsInOrderEntry * second.count;
    const uint32_t first_is_far = first.order[octant] | second.order[octant]
                                                            << kBitsInOrderEntry * first.count;
    run.order[octant] = along.x + along.y + along.z >= 0 ? first_is_near : first_is_far;
  }
  return run;
}

/// Spreads a subtree over at most `slots` children, as planned or else evenly.
Run spread(BinaryNode& node, int slots, bool evenly, WideChildren& children) {
  const int first_slots = evenly ? slots / 2 : node.first_child_slots[slots - 1];
  if (node.is_leaf() || first_slots == 0) {
    Run run{{}, 1};
    run.order.fill(children.count);
    children.nodes[children.count++] = &node;
    return run;
  }
  const Run first = spread(node.children[0], first_slots, evenly, children);
  const Run second = spread(node.children[1], slots - first_slots, evenly, children);
  return join(node, first, second);
}

}  // namespace

// Every choice has the same leaves, so only inner nodes count.
ForestCosts leaf_costs(const BinaryNode& /*leaf*/) {
  return {};
}

ForestCosts plan_collapse(BinaryNode& node, const ForestCosts& first, const ForestCosts& second) {
  ForestCosts costs;
  for (int slots = 2; slots <= kBvhWidth; ++slots) {
    int best = 1;
    double best_cost = first[0] + second[slots - 2];
    for (int share = 2; share < slots; ++share) {
      const double cost = first[share - 1] + second[slots - share - 1];
      best = cost < best_cost ? share : best;
      best_cost = std::min(best_cost, cost);
    }
    costs[slots - 1] = best_cost;
    node.first_child_slots[slots - 1] = static_cast<uint8_t>(best);
  }
  costs[0] = half_area(node.bounds) + costs.back();
  for (int slots = 2; slots < kBvhWidth; ++slots) {
    const bool is_best_whole = costs[0] < costs[slots - 1];
    node.first_child_slots[slots - 1] = is_best_whole ? 0 : node.first_child_slots[slots - 1];
    costs[slots - 1] = std::min(costs[slots - 1], costs[0]);
  }
  return costs;
}

WideChildren wide_children(BinaryNode& node, int depth) {
  // The plan may descend by only one level here, so it is followed only if the rest would still fit.
  const bool evenly = node.height - 1 > kLevelsInWideNode * (kMaxBvhDepth - depth - 1);
  WideChildren children;
  children.order = spread(node, kBvhWidth, evenly, children).order;
  for (uint32_t unused = children.count; unused < kBvhWidth; ++unused) {
    for (uint32_t& order : children.order) order |= unused << kBitsInOrderEntry * unused;
  }
  return children;
}

}  // namespace raywright
