// From the BVHs of kernel/bvh/bvh.h to those of kernel/bvh/gpu/compressed_bvh.h.
#pragma once

#include <unordered_map>
#include <vector>

#include "kernel/bvh/gpu/compressed_bvh.h"

namespace raywright {

/// To be appended to what the same compressor gave before.
struct CompressedBvhs {
  std::vector<CompressedNode> nodes;
  std::vector<CompressedPrimitive> primitives;
  uint32_t root = 0;
};

class BvhCompressor {
 public:
  /// Does the geometry's own BVH, and those of its instances that it has not done yet. The block must start
  /// with all that it held in earlier calls, and have no patches.
  CompressedBvhs compress(const Geometry& geometry);

 private:
  uint32_t compress_bvh(const Geometry& geometry, NodeRef root, CompressedBvhs& bvhs) const;

  /// By the bits of an instance's own root.
  std::unordered_map<uint32_t, uint32_t> roots_;
  size_t earlier_nodes_ = 0, earlier_primitives_ = 0;
};

}  // namespace raywright
