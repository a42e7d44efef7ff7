// One ray's way through the compressed BVH. The stack holds groups of siblings, each as an index and a mask.
#pragma once

#include "kernel/bvh/gpu/probe.h"
#include "kernel/world.h"

namespace raywright {

/// With kAnyHit, the first hit that is found will do. Without kShapes the world has only triangles, and a
/// thread needs far fewer registers and no large stack.
template <bool kAnyHit, bool kShapes>
class CompressedTraversal {
 public:
  /// The backs of one-sided triangles are passed through unless `geometry.source.one_sided` is null.
  RW_KERNEL static Hit trace(const CompressedGeometry& geometry, const Ray& ray) {
    // Kept apart, or the whole traversal would have to lie in memory.
    std::array<Group, kStackSize> stack;
    return CompressedTraversal(geometry, ray, stack.data()).run();
  }

 private:
  /// Some inner children of a node, by the top bits of a mask of hits, with the node's inner slots in the
  /// lowest byte; or else some of its primitives.
  struct alignas(8) Group {
    uint32_t first, mask;

    RW_KERNEL bool has_nodes() const { return mask >> CompressedNode::kFirstInnerBit != 0; }
    RW_KERNEL static Group of_root(uint32_t root) { return {root, 1U << 31}; }
  };

  /// A group for each level of the world's BVH and an instance's, where a leaf may have become a node; and
  /// the primitives beside the instance.
  static constexpr size_t kStackSize = 2 * (kMaxBvhDepth + 1) + 1;
  static constexpr uint32_t kPrimitiveBits = (1U << CompressedNode::kFirstInnerBit) - 1;

  RW_KERNEL CompressedTraversal(const CompressedGeometry& geometry, const Ray& ray, Group* stack)
      : geometry_(geometry),
        ray_(ray),
        stack_(stack),
        t_max_(ray.t_max),
        nodes_(Group::of_root(geometry.root)) {}

  RW_KERNEL Hit run() {
    if (!probe_.set(ray_)) return hit_;
    do {
      if (nodes_.has_nodes()) visit_nearest_node();
      while (primitives_.mask != 0) {
        const int bit = highest_bit(primitives_.mask);
        primitives_.mask ^= 1U << bit;
        visit(geometry_.primitives[primitives_.first + bit]);
        if (kAnyHit && hit_.found()) return hit_;
      }
    } while (nodes_.has_nodes() || pop());
    return hit_;
  }

  RW_KERNEL void visit_nearest_node() {
    const int bit = highest_bit(nodes_.mask);
    nodes_.mask ^= 1U << bit;
    if (nodes_.has_nodes()) stack_[height_++] = nodes_;
    const int elder_siblings = count_bits(nodes_.mask & ((1U << probe_.slot_of(bit)) - 1));
    const CompressedNode node = geometry_.nodes[nodes_.first + elder_siblings];
    const uint32_t hits = probe_.enter(node, t_max_);
    nodes_ = {node.first_child, (hits & ~kPrimitiveBits) | node.inner_slots()};
    primitives_ = {node.first_primitive, hits & kPrimitiveBits};
  }

  /// Returns false once there is nothing left.
  RW_KERNEL bool pop() {
    if (height_ == 0) return false;
    if (instance_ != kNone && height_ == instance_height_) {
      instance_ = kNone;
      probe_.set(ray_);
    }
    const Group group = stack_[--height_];
    nodes_ = group.has_nodes() ? group : Group{};
    primitives_ = group.has_nodes() ? Group{} : group;
    return true;
  }

  RW_KERNEL void visit(const CompressedPrimitive primitive) {
    if (primitive.ref.kind() == NodeRef::kTriangles) {
      visit_triangle(primitive);
    } else if (primitive.ref.kind() == NodeRef::kInstance) {
      enter_instance(primitive);
    } else if constexpr (kShapes) {
      visit_shape(primitive);
    }
  }

  RW_KERNEL void visit_triangle(const CompressedPrimitive& triangle) {
    const std::array<Vec3f, 3> corners = probe_.seen(triangle.points);
    if (!probe_.pierces(corners)) return;
    const Geometry& source = geometry_.source;
    const uint32_t lane = triangle.detail;
    const auto [t, from_front] = probe_.meet(corners, source.leaf(triangle.ref).normal_at(lane));
    if (!(t > 0 && t < t_max_)) return;
    if (!from_front && is_one_sided(source, triangle.ref, lane, instance_)) return;
    hit_ = {t_max_ = t, triangle.ref, lane, instance_};
  }

  RW_KERNEL void visit_shape(const CompressedPrimitive& shape) {
    if (shape.detail != 0 && !probe_.passes_near(shape.points[0], shape.points[1], shape.points[2].x)) return;
    const float t = distance_to_shape(geometry_.source, shape.ref.index(), instance_, ray_, t_max_);
    if (t < t_max_) hit_ = {t_max_ = t, shape.ref, 0, instance_};
  }

  RW_KERNEL void enter_instance(const CompressedPrimitive& instance) {
    if (nodes_.has_nodes()) stack_[height_++] = nodes_;
    if (primitives_.mask != 0) stack_[height_++] = primitives_;
    instance_ = instance.ref.index();
    instance_height_ = height_;
    const bool traceable = probe_.set(to_object(geometry_.source.instances[instance_], ray_));
    nodes_ = traceable ? Group::of_root(instance.detail) : Group{};
    primitives_ = {};
  }

  const CompressedGeometry& geometry_;
  const Ray& ray_;
  Group* stack_;
  RayProbe probe_;
  float t_max_;
  Hit hit_;
  Group nodes_, primitives_{};
  int height_ = 0;
  /// The one that the ray is in, and the stack's height as it went in.
  uint32_t instance_ = kNone;
  int instance_height_ = 0;
};

}  // namespace raywright
