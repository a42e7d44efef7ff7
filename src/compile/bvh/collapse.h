// Choosing the binary nodes that become wide ones, by dynamic programming (Ylitie, Karras and Laine 2017,
// "Efficient incoherent ray traversal on GPUs through compressed wide BVHs").
#pragma once

#include "compile/bvh/binary_node.h"

namespace raywright {

/// A wide node can always take in this many levels of the binary BVH.
inline constexpr int kLevelsInWideNode = 3;

/// A binary BVH up to this high collapses to one within kMaxBvhDepth.
inline constexpr int kMaxBinaryHeight = kLevelsInWideNode * kMaxBvhDepth;

/// At index n - 1: the least cost of tracing a subtree that may fill n slots of a wide node.
using ForestCosts = Lanes<double>;

ForestCosts leaf_costs(const BinaryNode& leaf);

/// Works out a node's costs from its children's, and notes in it the choices that lead to them.
ForestCosts plan_collapse(BinaryNode& node, const ForestCosts& first, const ForestCosts& second);

/// The binary nodes that are the children of one wide node.
struct WideChildren {
  Lanes<BinaryNode*> nodes{};
  uint32_t count = 0;
  /// As BvhNode::order.
  decltype(BvhNode::order) order{};
};

/// `depth` is the number of wide nodes above. A leaf becomes an only child.
WideChildren wide_children(BinaryNode& node, int depth);

}  // namespace raywright
