// The triangles, items and capsules of one tree, under one numbering.
#pragma once

#include <vector>

#include "compile/tree.h"
#include "compile/tree/primitive.h"

namespace raywright {

class TreeInput {
 public:
  /// Throws an Error if there is more than one tree can hold.
  TreeInput(std::span<const TreeTriangles> meshes, std::span<const TreeItem> items,
            std::span<const TreeCapsule> capsules);

  size_t primitive_count() const { return mesh_starts_.back() + item_indices_.size() + capsules_.size(); }
  void write_primitives(std::span<TreePrimitive> primitives) const;

  // These take numbers as TreePrimitive::number gives them.
  static bool is_item(uint32_t number) { return (number & TreePrimitive::kItemBit) != 0; }
  NodeRef item(uint32_t number) const { return items_[number - TreePrimitive::kItemBit].ref; }
  void write_leaf(std::span<const uint32_t> numbers, TriangleLeaf& leaf) const;
  void write_leaf(std::span<const uint32_t> numbers, CapsuleLeaf& leaf) const;

 private:
  size_t mesh_of(size_t number) const;

  std::span<const TreeTriangles> meshes_;
  std::span<const TreeItem> items_;
  std::span<const TreeCapsule> capsules_;
  /// The number of each mesh's first triangle, and then the count of all.
  std::vector<size_t> mesh_starts_{0};
  /// Leaves out the items with empty bounds, which no ray can hit.
  std::vector<uint32_t> item_indices_;
};

}  // namespace raywright
