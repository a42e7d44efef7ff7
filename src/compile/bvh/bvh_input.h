// The triangles, items and capsules of one BVH, under one numbering.
#pragma once

#include <vector>

#include "compile/bvh.h"
#include "compile/bvh/primitive.h"

namespace raywright {

class BvhInput {
 public:
  /// Throws an Error if there is more than one BVH can hold.
  BvhInput(std::span<const BvhTriangles> meshes, std::span<const BvhItem> items,
           std::span<const BvhCapsule> capsules);

  size_t primitive_count() const { return mesh_starts_.back() + item_indices_.size() + capsules_.size(); }
  void write_primitives(std::span<BvhPrimitive> primitives) const;

  // These take numbers as BvhPrimitive::number gives them.
  static bool is_item(uint32_t number) { return (number & BvhPrimitive::kItemBit) != 0; }
  std::array<Float4, 3> corners(uint32_t number) const;
  NodeRef item(uint32_t number) const { return items_[number - BvhPrimitive::kItemBit].ref; }
  void write_leaf(std::span<const uint32_t> numbers, TriangleLeaf& leaf) const;
  void write_leaf(std::span<const uint32_t> numbers, CapsuleLeaf& leaf) const;

 private:
  size_t mesh_of(size_t number) const;

  std::span<const BvhTriangles> meshes_;
  std::span<const BvhItem> items_;
  std::span<const BvhCapsule> capsules_;
  /// The number of each mesh's first triangle, and then the count of all.
  std::vector<size_t> mesh_starts_{0};
  /// Leaves out the items with empty bounds, which no ray can hit.
  std::vector<uint32_t> item_indices_;
};

}  // namespace raywright
