// The binary BVH from which the wide one is made.
#pragma once

#include <forward_list>
#include <memory_resource>
#include <mutex>

#include "compile/bvh/collapse.h"
#include "compile/bvh/spatial_split.h"

namespace raywright {

class BinaryBvh {
 public:
  /// `rays` is as for build_bvh.
  BinaryBvh(const BvhInput& input, double rays);

  BinaryNode& root() { return root_; }

 private:
  using Arena = std::pmr::monotonic_buffer_resource;

  ForestCosts build(BinaryNode& node, const PrimitiveGroup& group, int depth, SplitBudget budget,
                    Arena& arena);
  Arena& new_arena();

  const BvhInput& input_;
  double rays_;
  BinaryNode root_;
  /// One for each task, so that making a node takes no lock.
  std::forward_list<Arena> arenas_;
  std::mutex arenas_mutex_;
};

}  // namespace raywright
