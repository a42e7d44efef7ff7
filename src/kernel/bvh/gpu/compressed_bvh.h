// The layout of the GPU's BVH (Ylitie, Karras and Laine 2017, "Efficient incoherent ray traversal on GPUs
// through compressed wide BVHs"). It finds the same hits as the BVH that it is made from, whose leaves still
// serve for shading.
#pragma once

#include "kernel/bvh/bvh.h"
#include "math/bits.h"

namespace raywright {

/// A byte for each child of a node, in words, as a GPU loads them.
struct SlotBytes {
  std::array<uint32_t, 2> words{};

  RW_KERNEL uint32_t operator[](int slot) const { return words[slot / 4] >> 8 * (slot % 4) & 0xffU; }
  void set(int slot, uint32_t byte) { words[slot / 4] |= byte << 8 * (slot % 4); }
};

/// A child that lies towards +x, +y or +z of the others tends to have bit 0, 1 or 2 set in its slot's number,
/// so that a ray's octant gives the order in which to visit them.
struct alignas(16) CompressedNode {
  /// A child that is not a node holds up to this many primitives.
  static constexpr int kMostInLeaf = 3;
  /// In a mask of hits, the bits below this stand for primitives, and the rest for inner children.
  static constexpr int kFirstInnerBit = kMostInLeaf * kBvhWidth;
  static constexpr int kPlaceBits = 5;

  /// Of the grid that the children's boxes lie on.
  Vec3f origin;
  /// A byte for each axis, the biased exponent of the grid's step; then a bit for each slot that holds a
  /// node.
  uint32_t steps_and_inner = 0;
  /// The inner children stand together, by slot, and so do the primitives.
  uint32_t first_child = 0, first_primitive = 0;
  /// What entering a child adds to a mask of hits: from one to three bits, above the place where they go.
  SlotBytes marks;
  /// In steps: lower x, upper x, lower y and so on.
  std::array<SlotBytes, 6> planes;

  RW_KERNEL float step(int axis) const { return float_of_bits((steps_and_inner >> 8 * axis & 0xffU) << 23); }
  RW_KERNEL uint32_t inner_slots() const { return steps_and_inner >> 24; }
};
static_assert(sizeof(CompressedNode) == 80);

struct alignas(16) CompressedPrimitive {
  /// A triangle's corners; or a capsule's start, its axis, and its radius as the last one's x.
  std::array<Vec3f, 3> points{};
  /// The triangle's leaf, the instance, or the shape.
  NodeRef ref{};
  /// The triangle's lane; the instance's root; or 1 if the capsule is around part of the shape.
  uint32_t detail = 0;
};
static_assert(sizeof(CompressedPrimitive) == 48);

/// All that the GPU's traversal reads.
struct CompressedGeometry {
  Geometry source;
  const CompressedNode* nodes = nullptr;
  const CompressedPrimitive* primitives = nullptr;
  uint32_t root = 0;
};

}  // namespace raywright
