// A node of the binary BVH, with what collapsing it needs.
#pragma once

#include "base/parallel.h"
#include "kernel/bvh/bvh.h"

namespace raywright {

struct BinaryNode {
  Bounds3f bounds;
  union {
    /// Two of them.
    BinaryNode* children = nullptr;
    /// In a leaf, those of its primitives.
    const uint32_t* numbers;
  };
  /// Of the primitives that it was made from.
  uint32_t count = 0;
  /// The size of the wide subtree made from this node, in cache lines.
  uint32_t lines = 0;
  /// 0 for a leaf.
  uint8_t height = 0;
  /// At index n - 1: if this subtree may fill n slots of a wide node, how many go to its first child. 0 if it
  /// is best kept whole.
  Lanes<uint8_t> first_child_slots{};

  bool is_leaf() const { return height == 0; }
  bool is_worth_tasks() const { return count > 1024; }
};

/// Calls `body(i)` for each i in [0, count), in parallel if there is enough work below `node`.
template <typename Body>
void for_each_child(const BinaryNode& node, size_t count, const Body& body) {
  if (node.is_worth_tasks()) {
    parallel_for(count, 1, body);
  } else {
    for (size_t i = 0; i < count; ++i) body(i);
  }
}

}  // namespace raywright
