// The patches of subdivision surfaces that rays have reached, diced and kept under a cap on memory.
//
// A diced patch is a small BVH of triangles and, if it was large, of smaller patches. Traversal goes down
// into it as into any node. At a patch that is not diced yet, a ray parks; the tracer has the patch diced,
// and casts the ray again. So each answer comes from a cast that met only diced patches, and is the one that
// a world diced in full would give, whatever the order, the threads or the cap.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/large_block.h"
#include "kernel/surface_point.h"

namespace raywright {

/// One filling of the cache. It only grows, so that threads can trace in it while others dice.
class PatchArena {
 public:
  /// Sets aside addresses for `room` bytes of dice, but takes memory only as it fills.
  PatchArena(const World& world, size_t room);

  /// The world's, with these patches.
  const Geometry& geometry() const { return geometry_; }
  size_t diced_bytes() const { return used_ - face_bytes_; }

  /// Does nothing if the patch is diced already.
  void dice(NodeRef patch);

  /// For a hit on a diced triangle.
  SurfacePoint surface(const Ray& ray, const Hit& hit) const;

 private:
  struct Patch;

  Patch& patch_at(uint32_t line);
  /// Both need the lock.
  template <typename T>
  std::span<T> append(std::span<const T> values);
  void relocate(NodeRef& ref, uint32_t bvh_line, uint32_t patches_line, int depth);

  const World& world_;
  size_t face_bytes_;
  LargeBlock memory_;
  Geometry geometry_;
  std::mutex appending_;
  std::atomic<size_t> used_;
};

class PatchCache {
 public:
  PatchCache(const World& world, size_t cap) : world_(world), cap_(cap) {}

  /// Where to trace the next few hundred rays. Once that has passed the cap, an empty one takes its place,
  /// and the full one goes when the last thread lets go of it.
  std::shared_ptr<PatchArena> arena();

 private:
  const World& world_;
  size_t cap_;
  std::mutex replacing_;
  std::shared_ptr<PatchArena> arena_;
};

}  // namespace raywright
