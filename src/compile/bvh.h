// Building the BVHs that kernel/bvh/bvh.h describes.
#pragma once

#include <span>

#include "base/large_block.h"
#include "kernel/bvh/bvh.h"
#include "scene/mesh.h"

namespace raywright {

struct BvhTriangles {
  std::span<const Vec3f> positions;
  std::span<const Triangle> triangles;
  /// Goes into TriangleLeaf::part.
  uint32_t part;
};

/// An instance or a whole shape. It becomes a child of a node as it is.
struct BvhItem {
  Bounds3f bounds;
  NodeRef ref;
};

/// Part of a shape lies within `radius` of the line from `start` to `end`.
struct BvhCapsule {
  Vec3f start, end;
  float radius;
  NodeRef shape;
};

struct Bvh {
  NodeRef root;
  Bounds3f bounds;
};

/// Builds one BVH over all the triangles, items and capsules, in parallel, and appends it to `block`. The
/// BVH is the same whatever the number of threads.
///
/// The more `rays` it is to serve, the more triangles are cut by spatial splits, and so lie in several
/// leaves. With 0, each lies in one.
Bvh build_bvh(std::span<const BvhTriangles> meshes, std::span<const BvhItem> items, LargeBlock& block,
              std::span<const BvhCapsule> capsules = {}, double rays = 0);

/// The triangle test errs in proportion to a triangle's size, but the box test allows only for errors in
/// proportion to the ray's length. So a short ray could slip between long triangles: given to one, but
/// missing its box. Room on two axes is enough to cover that; a flat box stays flat, so that rays leaving it
/// skip it.
Bounds3f padded(const Bounds3f& box);

/// A box around a transformed BVH. If that is turned, this is much smaller than one around its turned box.
Bounds3d placed_bounds(NodeRef root, const LargeBlock& block, const Transform& transform);

}  // namespace raywright
