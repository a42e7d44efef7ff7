// The layout of the 8-wide bounding volume hierarchy. All BVHs of a world lie in one block of memory.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "math/transform.h"

namespace raywright {

inline constexpr int kBvhWidth = 8;

/// No path from a BVH's root to a leaf has more inner nodes than this. It sizes the traversal's stacks.
inline constexpr int kMaxBvhDepth = 32;

/// One value for each child of a node, or for each triangle of a leaf.
template <typename T>
using Lanes = std::array<T, kBvhWidth>;

/// A child of a node: its kind in the low bits, and above them where to find it.
struct NodeRef {
  enum Kind : uint8_t {
    kInner,        ///< a BvhNode; the index counts cache lines into the block
    kTriangles,    ///< a TriangleLeaf, likewise
    kInstance,     ///< an index into Geometry::instances
    kInstanceEnd,  ///< only on a traversal's stack: back to world space
    kShape,        ///< an index into Geometry::shapes
    kPatch,        ///< part of a subdivision surface; a line of the diced block that starts with its root
    kCapsules,     ///< a CapsuleLeaf; the index counts cache lines into the block
    kEnd = 7,      ///< nothing; at the bottom of a stack, the ray is done
  };
  static constexpr int kKindBits = 3;
  static constexpr size_t kLineBytes = 64;
  /// Set in what lies in Geometry::diced_block.
  static constexpr uint32_t kDicedBit = 1U << 31;
  static constexpr uint32_t kMaxIndex = (kDicedBit >> kKindBits) - 1;

  uint32_t bits;

  RW_KERNEL static constexpr NodeRef to(Kind kind, uint32_t index) { return {index << kKindBits | kind}; }
  RW_KERNEL static constexpr NodeRef none() { return to(kEnd, 0); }
  RW_KERNEL constexpr Kind kind() const { return static_cast<Kind>(bits & ((1U << kKindBits) - 1)); }
  RW_KERNEL constexpr uint32_t index() const { return bits >> kKindBits & kMaxIndex; }
  RW_KERNEL constexpr NodeRef diced() const { return {bits | kDicedBit}; }
  RW_KERNEL constexpr bool is_diced() const { return (bits & kDicedBit) != 0; }
  bool operator==(const NodeRef&) const = default;
};

struct alignas(NodeRef::kLineBytes) BvhNode {
  /// The children's boxes, with a little room for rounding: lower x, upper x, lower y and so on. An unused
  /// child has lower = +infinity and upper = -infinity.
  std::array<Lanes<float>, 6> planes;
  Lanes<NodeRef> children;
  /// For each octant of directions (bit 0 set if x is negative, and so on), all eight children's numbers from
  /// the farthest to the nearest, four bits each, the lowest bits first.
  std::array<uint32_t, 8> order;

  RW_KERNEL Bounds3f box_of(size_t child) const {
    return {{planes[0][child], planes[2][child], planes[4][child]},
            {planes[1][child], planes[3][child], planes[5][child]}};
  }
};

/// Up to eight triangles. The used lanes come first; the others hold NaN for vertices and kNone for numbers.
struct alignas(NodeRef::kLineBytes) TriangleLeaf {
  /// By corner, then by axis.
  std::array<std::array<Lanes<float>, 3>, 3> vertices;
  /// Of unit length, towards cross(b - a, c - a), worked out in double precision. Distances come from this
  /// plane, so their error stays small on the slivers that CAD programs export. A triangle with no area has
  /// any unit normal perpendicular to its line.
  std::array<Lanes<float>, 3> normal;
  /// The triangle's number within its part.
  Lanes<uint32_t> triangle;
  Lanes<uint32_t> part;

  RW_KERNEL Vec3f vertex_at(int corner, uint32_t lane) const {
    return {vertices[corner][0][lane], vertices[corner][1][lane], vertices[corner][2][lane]};
  }
  RW_KERNEL std::array<Vec3f, 3> corners_at(uint32_t lane) const {
    return {vertex_at(0, lane), vertex_at(1, lane), vertex_at(2, lane)};
  }
  RW_KERNEL Vec3f normal_at(uint32_t lane) const {
    return {normal[0][lane], normal[1][lane], normal[2][lane]};
  }
};

/// Up to eight capsules, each around part of a shape that would leave a box nearly empty, such as a hair. An
/// unused lane holds NaN for its radius.
struct alignas(NodeRef::kLineBytes) CapsuleLeaf {
  /// Each is all within its radius of the line from `start` to `start + axis`.
  std::array<Lanes<float>, 3> start, axis;
  Lanes<float> radius;
  Lanes<NodeRef> shapes;
};

/// How something has moved since the shutter opened: transforms of the world at even steps of time, between
/// which points go straight. It has none if it stays.
struct Motion {
  std::span<const Transform> keys{};

  RW_KERNEL Transform at(double time) const {
    const double place = time * static_cast<double>(keys.size() - 1);
    const size_t first = std::min(static_cast<size_t>(place), keys.size() - 2);
    return mix_matrices(keys[first], keys[first + 1], place - static_cast<double>(first));
  }
};

/// One more appearance of a BVH. Such a BVH holds no instances itself.
struct Instance {
  /// The two transforms are those of time 0.
  Transform to_object;
  NodeRef root;
  /// Added to the part numbers in the BVH's leaves.
  uint32_t first_part;
  Motion motion;
  Transform to_world;
  /// Which of the world's emitters it is, if something in it glows.
  uint32_t emitter = kNone;

  RW_KERNEL bool stays() const { return kPlainOnly || motion.keys.empty(); }
  RW_KERNEL Transform to_object_at(float time) const { return stays() ? to_object : moved(time).inverse(); }
  RW_KERNEL Transform to_world_at(float time) const { return stays() ? to_world : moved(time); }

 private:
  RW_STAGE_CALL Transform moved(float time) const { return motion.at(time) * to_world; }
};

struct OneSidedTriangles;
struct PlacedShape;

/// All that traversal reads.
struct Geometry {
  const std::byte* block = nullptr;
  /// Always an inner node, even if the world is empty; so is an instance's.
  NodeRef root = NodeRef::none();
  std::span<const Instance> instances{};
  const PlacedShape* shapes = nullptr;
  size_t shape_count = 0;
  /// The patches of subdivision surfaces, and the BVHs of those that are diced; see render/patch_cache.h. No
  /// path through them has more than kMaxBvhDepth inner nodes.
  const std::byte* diced_block = nullptr;
  /// Null if there are none. Only packets, which are the camera's rays, heed it.
  const OneSidedTriangles* one_sided = nullptr;

  RW_KERNEL const std::byte* address(NodeRef ref) const {
    return (ref.is_diced() ? diced_block : block) + ref.index() * NodeRef::kLineBytes;
  }
  /// An inner node, or none until the patch is diced, which another thread may do at any time.
  NodeRef patch_root(NodeRef patch) const {
    return {__atomic_load_n(reinterpret_cast<const uint32_t*>(address(patch)), __ATOMIC_ACQUIRE)};
  }
  RW_KERNEL const BvhNode& node(NodeRef ref) const { return *reinterpret_cast<const BvhNode*>(address(ref)); }
  RW_KERNEL const TriangleLeaf& leaf(NodeRef ref) const {
    return *reinterpret_cast<const TriangleLeaf*>(address(ref));
  }
};

}  // namespace raywright
