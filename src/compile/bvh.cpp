#include "compile/bvh.h"

#include "base/error.h"
#include "compile/bvh/binary_bvh.h"
#include "compile/bvh/bvh_input.h"

namespace raywright {
namespace {

constexpr uint32_t kNodeLines = sizeof(BvhNode) / NodeRef::kLineBytes;
constexpr uint32_t kLeafLines = sizeof(TriangleLeaf) / NodeRef::kLineBytes;
constexpr uint32_t kCapsuleLines = sizeof(CapsuleLeaf) / NodeRef::kLineBytes;
constexpr size_t kMaxBlockLines = NodeRef::kMaxIndex;

/// Lays a binary BVH out as a wide one, depth first. Measuring every subtree beforehand lets threads write
/// them side by side, each to a place that does not depend on the others' progress.
class BvhWriter {
 public:
  BvhWriter(const BvhInput& input, LargeBlock& block) : input_(input), block_(block) {}

  NodeRef append(BinaryNode& root) {
    measure(root, 0);
    const size_t line = block_.size() / NodeRef::kLineBytes;
    if (line + root.lines > kMaxBlockLines) throw Error("the scene's geometry takes more than 16 GiB");
    block_.grow(root.lines * NodeRef::kLineBytes);
    return write_inner(root, 0, static_cast<uint32_t>(line));
  }

 private:
  /// The only leaf without primitives is the root of an empty BVH.
  uint32_t lines_of(const BinaryNode& leaf) const {
    if (leaf.count == 0 || BvhInput::is_item(*leaf.numbers)) return 0;
    return BvhPrimitive::is_capsule(*leaf.numbers) ? kCapsuleLines : kLeafLines;
  }

  template <typename T>
  T& at(uint32_t line) {
    return *reinterpret_cast<T*>(block_.data() + line * NodeRef::kLineBytes);
  }

  void measure(BinaryNode& node, int depth) const {
    const WideChildren children = wide_children(node, depth);
    for_each_child(node, children.count, [&](size_t i) {
      BinaryNode& child = *children.nodes[i];
      if (child.is_leaf()) {
        child.lines = lines_of(child);
      } else {
        measure(child, depth + 1);
      }
    });
    uint32_t lines = kNodeLines;
    for (uint32_t i = 0; i < children.count; ++i) lines += children.nodes[i]->lines;
    node.lines = lines;
  }

  NodeRef write_leaf(const BinaryNode& leaf, uint32_t line) {
    if (lines_of(leaf) == 0) return leaf.count == 0 ? NodeRef::none() : input_.item(*leaf.numbers);
    const std::span numbers(leaf.numbers, leaf.count);
    if (BvhPrimitive::is_capsule(numbers.front())) {
      input_.write_leaf(numbers, at<CapsuleLeaf>(line));
      return NodeRef::to(NodeRef::kCapsules, line);
    }
    input_.write_leaf(numbers, at<TriangleLeaf>(line));
    return NodeRef::to(NodeRef::kTriangles, line);
  }

  NodeRef write_inner(BinaryNode& node, int depth, uint32_t line) {
    const WideChildren children = wide_children(node, depth);
    auto& wide = at<BvhNode>(line);
    wide.order = children.order;
    wide.children.fill(NodeRef::none());
    Lanes<uint32_t> child_lines{};
    uint32_t next_line = line + kNodeLines;
    for (uint32_t i = 0; i < kBvhWidth; ++i) {
      const Bounds3f box = i < children.count ? padded(children.nodes[i]->bounds) : Bounds3f{};
      for (int axis = 0; axis < 3; ++axis) {
        wide.planes[2 * static_cast<size_t>(axis)][i] = box.lower[axis];
        wide.planes[2 * static_cast<size_t>(axis) + 1][i] = box.upper[axis];
      }
      child_lines[i] = next_line;
      if (i < children.count) next_line += children.nodes[i]->lines;
    }
    for_each_child(node, children.count, [&](size_t i) {
      BinaryNode& child = *children.nodes[i];
      wide.children[i] =
          child.is_leaf() ? write_leaf(child, child_lines[i]) : write_inner(child, depth + 1, child_lines[i]);
    });
    return NodeRef::to(NodeRef::kInner, line);
  }

  const BvhInput& input_;
  LargeBlock& block_;
};

void extend_by_children(const Geometry& bvhs, const BvhNode& node, const Transform& transform, int levels,
                        Bounds3d& bounds) {
  const Transform spread{abs(transform.x), abs(transform.y), abs(transform.z)};
  for (size_t i = 0; i < kBvhWidth && node.children[i] != NodeRef::none(); ++i) {
    if (levels > 1 && node.children[i].kind() == NodeRef::kInner) {
      extend_by_children(bvhs, bvhs.node(node.children[i]), transform, levels - 1, bounds);
      continue;
    }
    const Bounds3d box{to_double(node.box_of(i).lower), to_double(node.box_of(i).upper)};
    const Vec3d center = transform.point(box.center());
    const Vec3d reach = spread.vector(box.size() / 2);
    bounds.extend({center - reach, center + reach});
  }
}

}  // namespace

Bounds3f padded(const Bounds3f& box) {
  if (box.empty()) return box;
  const Vec3f size = box.size();
  const int thinnest = max_axis(-size);
  Vec3f reach = Vec3f::all(max_component(size));
  reach[thinnest] = size[thinnest];
  const Vec3f room = reach * rounding_error<float>(8);
  return {box.lower - room, box.upper + room};
}

Bvh build_bvh(std::span<const BvhTriangles> meshes, std::span<const BvhItem> items, LargeBlock& block,
              std::span<const BvhCapsule> capsules, double rays) {
  const BvhInput input(meshes, items, capsules);
  // Its primitives are gone before the BVH is written, which lowers the peak of memory.
  BinaryBvh binary(input, rays);
  return {BvhWriter(input, block).append(binary.root()), binary.root().bounds};
}

Bounds3d placed_bounds(NodeRef root, const LargeBlock& block, const Transform& transform) {
  constexpr int kLevels = 2;
  const Geometry bvhs{block.data()};
  Bounds3d bounds;
  extend_by_children(bvhs, bvhs.node(root), transform, kLevels, bounds);
  return bounds;
}

}  // namespace raywright
