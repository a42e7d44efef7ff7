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

  RW_KERNEL uint32_t operator[](int slot) const { return under(0, slot); }
  /// A GPU converts at a fraction of the rate at which it adds, so the byte becomes the last of a mantissa.
  RW_KERNEL float as_float(int slot) const { return float_of_bits(under(0x4b000000, slot)) - 0x1p23F; }
  void set(int slot, uint32_t byte) { words[slot / 4] |= byte << 8 * (slot % 4); }

 private:
  RW_KERNEL uint32_t under(uint32_t top, int slot) const {
#ifdef __CUDA_ARCH__
    return __byte_perm(top, words[slot / 4], 0x3214 + slot % 4);
#else
    return top | (words[slot / 4] >> 8 * (slot % 4) & 0xffU);
#endif
  }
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

  // These work on four marks at a time.
  RW_KERNEL SlotBytes mark_bits() const {
    const auto bits = [](uint32_t word) { return word >> kPlaceBits & 0x07070707U; };
    return {{bits(marks.words[0]), bits(marks.words[1])}};
  }
  /// Modulo 32. Those of inner children, which have bits 3 and 4 set, are reordered for the ray's octant.
  RW_KERNEL SlotBytes mark_places(uint32_t octant) const {
    const auto places = [&](uint32_t word) { return word ^ (word >> 3 & word >> 4 & 0x01010101U) * octant; };
    return {{places(marks.words[0]), places(marks.words[1])}};
  }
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
