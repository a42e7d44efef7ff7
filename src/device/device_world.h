// A world's copy on a device.
#pragma once

#include "compile/compress.h"
#include "device/device_arena.h"
#include "device/plainness.h"

namespace raywright {

/// It needs nothing of the host's world once it has been copied.
class DeviceWorld {
 public:
  explicit DeviceWorld(Device& device)
      : block_(device), nodes_(device), primitives_(device), shapes_(device), lights_(device) {}

  /// All but the lights. `bvhs` is the world's block, whose first `unchanged_bytes` are the whole of the
  /// last one. The world must have no patches.
  void copy_shapes(const World& world, std::span<const std::byte> bvhs, size_t unchanged_bytes = 0);
  /// And all else that may change while the shapes stay.
  void copy_lights(const World& world);

  /// These two point into the device's memory.
  const World& world() const { return world_; }
  CompressedGeometry geometry() const { return {world_.geometry, nodes_.data(), primitives_.data(), root_}; }
  const Plainness& plainness() const { return plainness_; }

 private:
  void copy_bvhs(const Geometry& geometry, std::span<const std::byte> bvhs, size_t unchanged_bytes);

  World world_;
  Plainness plainness_;
  BvhCompressor compressor_;
  DeviceArray<std::byte> block_;
  DeviceArray<CompressedNode> nodes_;
  DeviceArray<CompressedPrimitive> primitives_;
  uint32_t root_ = 0;
  DeviceArena shapes_, lights_;
};

}  // namespace raywright
