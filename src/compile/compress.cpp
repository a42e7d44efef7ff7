// Each node becomes a node. So does a leaf of more primitives than a compressed one may hold, with a box for
// each.
#include "compile/compress.h"

#include "base/parallel.h"
#include "compile/bvh.h"

namespace raywright {
namespace {

/// A child of a compressed node: the node that `ref` becomes, or some lanes of it.
struct SlotContents {
  Bounds3f box;
  NodeRef ref = NodeRef::none();
  uint32_t first_lane = 0, primitives = 0;

  bool is_node() const { return primitives == 0 && ref != NodeRef::none(); }
};

using Slots = Lanes<SlotContents>;

const CapsuleLeaf& capsules_at(const Geometry& geometry, NodeRef ref) {
  return *reinterpret_cast<const CapsuleLeaf*>(geometry.address(ref));
}

uint32_t used_lanes(const Geometry& geometry, NodeRef ref) {
  if (ref.kind() == NodeRef::kTriangles)
    return kBvhWidth - std::ranges::count(geometry.leaf(ref).triangle, kNone);
  if (ref.kind() != NodeRef::kCapsules) return 1;
  return std::ranges::count_if(capsules_at(geometry, ref).radius,
                               [](float radius) { return !std::isnan(radius); });
}

/// All but an instance's root.
CompressedPrimitive primitive_in(const Geometry& geometry, NodeRef ref, uint32_t lane) {
  if (ref.kind() == NodeRef::kTriangles) return {geometry.leaf(ref).corners_at(lane), ref, lane};
  if (ref.kind() != NodeRef::kCapsules) return {.ref = ref};
  const auto& [start, axis, radius, shapes] = capsules_at(geometry, ref);
  return {{Vec3f{start[0][lane], start[1][lane], start[2][lane]},
           Vec3f{axis[0][lane], axis[1][lane], axis[2][lane]}, Vec3f{radius[lane], 0, 0}},
          shapes[lane],
          1};
}

/// Of a triangle or a capsule.
Bounds3f box_around(const CompressedPrimitive& primitive) {
  const auto& [a, b, c] = primitive.points;
  if (primitive.ref.kind() == NodeRef::kTriangles) return padded({min(min(a, b), c), max(max(a, b), c)});
  const Vec3d start = to_double(a), end = start + to_double(b), radius = Vec3d::all(c.x);
  return round_outwards({min(start, end) - radius, max(start, end) + radius});
}

/// The used ones come first.
Slots children_of(const Geometry& geometry, NodeRef parent) {
  Slots children;
  if (parent.kind() != NodeRef::kInner) {
    for (uint32_t lane = 0, lanes = used_lanes(geometry, parent); lane < lanes; ++lane)
      children[lane] = {box_around(primitive_in(geometry, parent, lane)), parent, lane, 1};
    return children;
  }
  const BvhNode& node = geometry.node(parent);
  for (size_t i = 0; i < kBvhWidth && node.children[i] != NodeRef::none(); ++i) {
    const NodeRef ref = node.children[i];
    const uint32_t lanes = ref.kind() == NodeRef::kInner ? 0 : used_lanes(geometry, ref);
    children[i] = {node.box_of(i), ref, 0, lanes <= CompressedNode::kMostInLeaf ? lanes : 0};
  }
  return children;
}

/// Greedily: the child that lies farthest towards a free slot's corner takes that slot.
Slots in_octant_order(const Slots& children, const Bounds3f& all) {
  Lanes<Lanes<double>> leanings{};
  uint32_t waiting = 0;
  for (size_t i = 0; i < kBvhWidth && children[i].ref != NodeRef::none(); ++i) {
    const Vec3d offset = to_double(children[i].box.center()) - to_double(all.center());
    const Bounds3d corners{-offset, offset};
    for (int slot = 0; slot < kBvhWidth; ++slot) leanings[i][slot] = dot(corners.corner(slot), Vec3d::all(1));
    waiting |= 1U << i;
  }
  Slots slots;
  for (uint32_t free = 0xff; waiting != 0;) {
    int best_child = lowest_bit(waiting), best_slot = lowest_bit(free);
    for (uint32_t child = waiting; child != 0; child &= child - 1) {
      for (uint32_t slot = free; slot != 0; slot &= slot - 1) {
        if (leanings[lowest_bit(child)][lowest_bit(slot)] > leanings[best_child][best_slot]) {
          best_child = lowest_bit(child);
          best_slot = lowest_bit(slot);
        }
      }
    }
    slots[best_slot] = children[best_child];
    waiting ^= 1U << best_child;
    free ^= 1U << best_slot;
  }
  return slots;
}

/// Rounds the boxes outwards, to the finest grid on which a byte reaches across them all.
void quantise(const Slots& slots, const Bounds3f& all, CompressedNode& node) {
  constexpr double kMostSteps = 255;
  constexpr int kBias = 127;
  node.origin = all.lower;
  for (int axis = 0; axis < 3; ++axis) {
    const double origin = all.lower[axis];
    const int exponent =
        std::clamp(std::ilogb((all.upper[axis] - origin) / kMostSteps), -kBias, kBias - 1) + 1;
    node.steps_and_inner |= static_cast<uint32_t>(exponent + kBias) << 8 * axis;
    const auto steps_to = [&](float plane) {
      return std::min((plane - origin) / node.step(axis), kMostSteps);
    };
    for (int slot = 0; slot < kBvhWidth; ++slot) {
      const Bounds3f& box = slots[slot].box;
      if (box.empty()) continue;
      node.planes[2 * static_cast<size_t>(axis)].set(slot, static_cast<uint32_t>(steps_to(box.lower[axis])));
      node.planes[2 * static_cast<size_t>(axis) + 1].set(
          slot, static_cast<uint32_t>(std::ceil(steps_to(box.upper[axis]))));
    }
  }
}

/// Fills in all but where the node's children start.
Slots arrange(const Geometry& geometry, NodeRef source, CompressedNode& node) {
  const Slots children = children_of(geometry, source);
  Bounds3f all;
  for (const SlotContents& child : children) all.extend(child.box);
  if (all.empty()) return {};
  // A box may reach to infinity, but a grid cannot.
  const Vec3f farthest = Vec3f::all(std::numeric_limits<float>::max());
  all = overlap(all, {-farthest, farthest});
  Slots slots = in_octant_order(children, all);
  for (SlotContents& slot : slots) slot.box = overlap(slot.box, all);
  quantise(slots, all, node);
  uint32_t place = 0;
  for (int i = 0; i < kBvhWidth; ++i) {
    if (slots[i].is_node()) {
      node.steps_and_inner |= 1U << (24 + i);
      node.marks.set(i, 1U << CompressedNode::kPlaceBits | (CompressedNode::kFirstInnerBit + i));
    } else if (slots[i].primitives > 0) {
      node.marks.set(i, ((1U << slots[i].primitives) - 1) << CompressedNode::kPlaceBits | place);
      place += slots[i].primitives;
    }
  }
  return slots;
}

}  // namespace

CompressedBvhs BvhCompressor::compress(const Geometry& geometry) {
  CompressedBvhs bvhs;
  for (const Instance& instance : geometry.instances) {
    if (!roots_.contains(instance.root.bits))
      roots_[instance.root.bits] = compress_bvh(geometry, instance.root, bvhs);
  }
  const size_t first_own = bvhs.primitives.size();
  bvhs.root = compress_bvh(geometry, geometry.root, bvhs);
  for (CompressedPrimitive& primitive : std::span(bvhs.primitives).subspan(first_own)) {
    if (primitive.ref.kind() == NodeRef::kInstance)
      primitive.detail = roots_.at(geometry.instances[primitive.ref.index()].root.bits);
  }
  earlier_nodes_ += bvhs.nodes.size();
  earlier_primitives_ += bvhs.primitives.size();
  return bvhs;
}

/// Breadth first, so that many nodes at a time can be arranged in parallel.
uint32_t BvhCompressor::compress_bvh(const Geometry& geometry, NodeRef root, CompressedBvhs& bvhs) const {
  constexpr size_t kNodesAtOnce = 1 << 14;
  const size_t first = bvhs.nodes.size();
  std::vector<NodeRef> sources{root};
  std::vector<Slots> arranged;
  for (size_t done = 0; done < sources.size(); done += arranged.size()) {
    arranged.resize(std::min(kNodesAtOnce, sources.size() - done));
    bvhs.nodes.resize(first + done + arranged.size());
    const std::span<CompressedNode> nodes = std::span(bvhs.nodes).last(arranged.size());
    parallel_for(nodes.size(), 256,
                 [&](size_t i) { arranged[i] = arrange(geometry, sources[done + i], nodes[i]); });
    for (size_t i = 0; i < nodes.size(); ++i) {
      nodes[i].first_child = static_cast<uint32_t>(earlier_nodes_ + first + sources.size());
      nodes[i].first_primitive = static_cast<uint32_t>(earlier_primitives_ + bvhs.primitives.size());
      for (const SlotContents& slot : arranged[i]) {
        if (slot.is_node()) sources.push_back(slot.ref);
        for (uint32_t k = 0; k < slot.primitives; ++k)
          bvhs.primitives.push_back(primitive_in(geometry, slot.ref, slot.first_lane + k));
      }
    }
  }
  return static_cast<uint32_t>(earlier_nodes_ + first);
}

}  // namespace raywright
