// Building the trees that kernel/bvh.h describes.
#pragma once

#include <span>

#include "base/large_block.h"
#include "kernel/bvh.h"
#include "scene/mesh.h"

namespace raywright {

struct TreeTriangles {
  std::span<const Vec3f> positions;
  std::span<const Triangle> triangles;
  /// Goes into TriangleLeaf::part.
  uint32_t part;
};

/// Anything but a triangle. It becomes a child of a node as it is.
struct TreeItem {
  Bounds3f bounds;
  NodeRef ref;
};

struct Tree {
  NodeRef root;
  Bounds3f bounds;
};

/// Builds one tree over all the triangles and items, in parallel, and appends it to `block`. The tree is the
/// same whatever the number of threads.
Tree build_tree(std::span<const TreeTriangles> meshes, std::span<const TreeItem> items, LargeBlock& block);

}  // namespace raywright
