// The binary BVH from which the wide one is made.
#pragma once

#include <forward_list>
#include <memory_resource>
#include <mutex>

#include "compile/bvh/collapse.h"
#include "compile/bvh/split.h"

namespace raywright {

class BinaryBvh {
 public:
  /// Reorders the primitives, so that each node has a run of them. The nodes do not point into them.
  explicit BinaryBvh(std::span<BvhPrimitive> primitives);

  BinaryNode& root() { return root_; }

 private:
  using Arena = std::pmr::monotonic_buffer_resource;

  ForestCosts build(BinaryNode& node, const PrimitiveGroup& group, int depth, Arena& arena);
  Arena& new_arena();

  BinaryNode root_;
  /// One for each task, so that making a node takes no lock.
  std::forward_list<Arena> arenas_;
  std::mutex arenas_mutex_;
};

}  // namespace raywright
