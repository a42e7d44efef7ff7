// A world's copy on a card.
#pragma once

#include "compile/compress.h"
#include "gpu/depot.h"
#include "kernel/world.h"

namespace raywright {

/// It needs nothing of the host's world once it has been copied.
class CardWorld {
 public:
  explicit CardWorld(Card& card)
      : block_(card), nodes_(card), primitives_(card), shapes_(card), lights_(card) {}

  /// All but the lights. `trees` is the world's block, whose first `unchanged_bytes` are the whole of the
  /// last one. The world must have no patches.
  void copy_shapes(const World& world, std::span<const std::byte> trees, size_t unchanged_bytes = 0);
  void copy_lights(const World& world);

  /// These two point into the card's memory.
  const World& world() const { return world_; }
  CompressedGeometry geometry() const { return {world_.geometry, nodes_.data(), primitives_.data(), root_}; }

 private:
  void copy_trees(const Geometry& geometry, std::span<const std::byte> trees, size_t unchanged_bytes);

  World world_;
  TreeCompressor compressor_;
  CardArray<std::byte> block_;
  CardArray<CompressedNode> nodes_;
  CardArray<CompressedPrimitive> primitives_;
  uint32_t root_ = 0;
  Depot shapes_, lights_;
};

}  // namespace raywright
