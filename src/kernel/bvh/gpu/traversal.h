// One ray's way through the compressed BVH, in steps of three kinds, so that a warp can take the kind that
// most of its rays wait for. A ray that waits at primitives may go on through nodes until it finds more (Aila
// and Laine 2009, "Understanding the efficiency of ray traversal on GPUs"). It meets the primitives in the
// same order whichever steps come first, so its hit does not depend on the other rays.
#pragma once

#include "kernel/bvh/gpu/probe.h"
#include "kernel/world.h"

namespace raywright {

/// Some inner children of a node, by the top bits of a mask of hits, with the node's inner slots in the
/// lowest byte; or else some of its primitives.
struct alignas(8) SiblingGroup {
  uint32_t first, mask;

  RW_KERNEL bool has_nodes() const { return mask >> CompressedNode::kFirstInnerBit != 0; }
  RW_KERNEL static SiblingGroup of_root(uint32_t root) { return {root, 1U << 31}; }
};

/// A group for each level of the world's BVH and an instance's, where a leaf may have become a node; and two
/// of primitives, which wait for the instance. It is no member, or the whole traversal would lie in memory.
using SiblingStack = std::array<SiblingGroup, 2 * (kMaxBvhDepth + 1) + 2>;

/// With kAnyHit, the first hit that is found will do. It starts out as done.
template <bool kAnyHit>
class CompressedTraversal {
 public:
  /// The ray must last until this is done. One from the camera passes the backs of one-sided triangles.
  RW_KERNEL void start(const CompressedGeometry& geometry, const Ray& ray, bool from_camera) {
    ray_ = &ray;
    from_camera_ = from_camera;
    hit_ = {.t = ray.t_max};
    height_ = 0;
    instance_ = kNone;
    if (probe_.set(ray)) nodes_ = SiblingGroup::of_root(geometry.root);
  }

  RW_KERNEL bool can_visit_node() const { return nodes_.has_nodes() && postponed_.mask == 0; }
  RW_KERNEL bool can_visit_primitive() const { return primitives_.mask != 0 && !can_visit_shape(); }
  RW_KERNEL bool can_visit_shape() const { return !kPlainOnly && shape_ != NodeRef::none(); }
  RW_KERNEL bool is_done() const { return !nodes_.has_nodes() && !waits(); }
  RW_KERNEL Hit hit() const { return hit_.found() ? hit_ : Hit{}; }

  RW_KERNEL void visit_node(const CompressedGeometry& geometry, SiblingStack& stack) {
    const int bit = highest_bit(nodes_.mask);
    nodes_.mask ^= 1U << bit;
    if (nodes_.has_nodes()) stack[height_++] = nodes_;
    const int elder_siblings = count_bits(nodes_.mask & ((1U << probe_.slot_of(bit)) - 1));
    const CompressedNode node = geometry.nodes[nodes_.first + elder_siblings];
    const uint32_t hits = probe_.enter(node, hit_.t);
    nodes_ = {node.first_child, (hits & ~kPrimitiveBits) | node.inner_slots()};
    postponed_ = {node.first_primitive, hits & kPrimitiveBits};
    move_on(stack);
  }

  /// An exact shape takes so long that it is left for a step of its own.
  RW_KERNEL void visit_primitive(const CompressedGeometry& geometry, SiblingStack& stack) {
    const int bit = highest_bit(primitives_.mask);
    primitives_.mask ^= 1U << bit;
    const CompressedPrimitive primitive = geometry.primitives[primitives_.first + bit];
    const auto& [first, second, third] = primitive.points;
    if (primitive.ref.kind() == NodeRef::kTriangles) {
      visit_triangle(geometry.source, primitive);
    } else if (primitive.ref.kind() == NodeRef::kInstance) {
      enter_instance(geometry.source, primitive, stack);
    } else if (!kPlainOnly && (primitive.detail == 0 || probe_.passes_near(first, second, third.x))) {
      shape_ = primitive.ref;
    }
    move_on(stack);
  }

  RW_KERNEL void visit_shape(const CompressedGeometry& geometry, SiblingStack& stack) {
    const float t = distance_to_shape(geometry.source, shape_.index(), instance_, *ray_, hit_.t);
    if (t < hit_.t) found({t, shape_, 0, instance_});
    shape_ = NodeRef::none();
    move_on(stack);
  }

 private:
  static constexpr uint32_t kPrimitiveBits = (1U << CompressedNode::kFirstInnerBit) - 1;

  RW_KERNEL bool waits() const { return primitives_.mask != 0 || can_visit_shape(); }

  /// Finds more to do, if there is any.
  RW_KERNEL void move_on(const SiblingStack& stack) {
    if (primitives_.mask == 0) {
      primitives_ = postponed_;
      postponed_.mask = 0;
    }
    if (nodes_.has_nodes() || height_ == 0) return;
    if (instance_ != kNone && height_ == instance_height_) {
      if (waits()) return;
      instance_ = kNone;
      probe_.set(*ray_);
    }
    const SiblingGroup group = stack[height_ - 1];
    if (!group.has_nodes() && primitives_.mask != 0) return;
    --height_;
    if (group.has_nodes()) {
      nodes_ = group;
    } else {
      primitives_ = group;
    }
  }

  RW_KERNEL void found(const Hit& hit) {
    hit_ = hit;
    if (!kAnyHit) return;
    nodes_ = primitives_ = postponed_ = {};
    height_ = 0;
  }

  RW_KERNEL void visit_triangle(const Geometry& source, const CompressedPrimitive& triangle) {
    const std::array<Vec3f, 3> corners = probe_.seen(triangle.points);
    if (!probe_.pierces(corners)) return;
    const uint32_t lane = triangle.detail;
    const auto [t, from_front] = probe_.meet(corners, source.leaf(triangle.ref).normal_at(lane));
    if (!(t > 0 && t < hit_.t)) return;
    if (from_camera_ && !from_front && is_one_sided(source, triangle.ref, lane, instance_)) return;
    found({t, triangle.ref, lane, instance_});
  }

  RW_KERNEL void enter_instance(const Geometry& source, const CompressedPrimitive& instance,
                                SiblingStack& stack) {
    if (nodes_.has_nodes()) stack[height_++] = nodes_;
    if (postponed_.mask != 0) stack[height_++] = postponed_;
    if (primitives_.mask != 0) stack[height_++] = primitives_;
    instance_ = instance.ref.index();
    instance_height_ = height_;
    const bool traceable = probe_.set(to_object(source.instances[instance_], *ray_));
    nodes_ = traceable ? SiblingGroup::of_root(instance.detail) : SiblingGroup{};
    primitives_ = postponed_ = {};
  }

  const Ray* ray_ = nullptr;
  RayProbe probe_;
  /// Its t is the ray's end until there is one.
  Hit hit_;
  /// What is left to visit besides the stack: the shape first, then the primitives, then those postponed.
  SiblingGroup nodes_{}, primitives_{}, postponed_{};
  NodeRef shape_ = NodeRef::none();
  int height_ = 0;
  /// The one that the ray is in, and the stack's height as it went in.
  uint32_t instance_ = kNone;
  int instance_height_ = 0;
  bool from_camera_ = false;
};

}  // namespace raywright
