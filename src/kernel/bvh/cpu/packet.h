// Traversal of rays that travel together, such as a camera's.
//
// 64 rays share one stack. A node's children are tested against the whole bundle at once, by interval
// arithmetic (Wald, Boulos and Shirley 2007), and leaves against groups of eight rays.
#pragma once

#include "kernel/bvh/cpu/batch.h"

namespace raywright::RW_ISA {

inline constexpr int kPacketGroups = 8;
inline constexpr int kPacketRays = kPacketGroups * kBvhWidth;

template <typename T>
using PerRay = std::array<T, kPacketRays>;

/// One bit for each ray of a packet.
using RaySet = uint64_t;

struct alignas(32) Packet {
  std::array<PerRay<float>, 3> origin, direction;
  /// As they were given: exact shapes carry them into an instance without rounding.
  const Ray* world_rays;

  void set(int number, const Ray& ray) {
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis][number] = ray.origin[axis];
      direction[axis][number] = ray.direction[axis];
    }
  }

  Ray ray(int number) const {
    return {{origin[0][number], origin[1][number], origin[2][number]},
            kInfinity,
            {direction[0][number], direction[1][number], direction[2][number]}};
  }
};

struct alignas(32) PacketHits {
  PerRay<float> t;
  PerRay<NodeRef> leaf;
  PerRay<uint32_t> lane, instance;
  /// How many leaves of instances, or of capsules, the packet has visited.
  int visits;
};

inline Float8 magnitude(Float8 v) {
  return max(v, -v);
}

/// NaN for a ray that is not finite or has no direction, else 0. `largest` is its direction's largest size.
inline Float8 nan_unless_sound(const Vector8& origin, const Vector8& direction, Float8 largest) {
  Float8 sum = broadcast(1);
  for (int axis = 0; axis < 3; ++axis) sum = sum + magnitude(origin[axis]) + magnitude(direction[axis]);
  return sum / largest * broadcast(4) * broadcast(0);
}

inline Float8 load_group(const PerRay<float>& values, int group) {
  return load(&values[group * kBvhWidth]);
}

inline void trace_packet(const Geometry& geometry, const Packet& packet, RaySet rays, uint32_t instance,
                         PacketHits& hits);

/// The rays of a packet that point into the same octant as a leader, and well along its largest axis.
class Bundle {
 public:
  Bundle(const Geometry& geometry, const Packet& packet, RaySet candidates, uint32_t instance,
         PacketHits& hits)
      : geometry_(geometry), packet_(packet), hits_(hits), instance_(instance) {
    const int leader = std::countr_zero(candidates);
    const Vec3f lead = packet.ray(leader).direction;
    axes_ = axes_ending_with(max_axis(abs(lead)));
    for (int axis = 0; axis < 3; ++axis) {
      const int negative = static_cast<int>(lead[axis] < 0);
      near_plane_[axis] = 2 * axis + negative;
      octant_ |= negative << axis;
    }
    for (int group = 0; group < kPacketGroups; ++group) prepare(group, candidates);
    bound_members();
  }

  /// Those that this bundle traces, and those that can hit nothing. The leader is one or the other.
  RaySet settled() const { return settled_; }

  void trace() {
    struct Entry {
      const BvhNode* parent;
      uint32_t child;
      /// One bit for each group that may reach the child.
      uint32_t groups;
    };
    std::array<Entry, 2 * (kBvhWidth - 1) * kMaxBvhDepth + 1> stack;
    int height = 0;
    const auto open = [&](NodeRef ref, uint32_t groups) {
      const BvhNode& node = geometry_.node(ref);
      const uint32_t order = node.order[octant_];
      const Float8 entered = Shuffle::unpack(order)(select(may_enter(node), broadcast(-1), broadcast(1)));
      for (unsigned ranks = bits(less(entered, broadcast(0))); ranks != 0; ranks &= ranks - 1) {
        const uint32_t child = order >> 4 * std::countr_zero(ranks) & 7;
        __builtin_prefetch(geometry_.address(node.children[child]));
        stack[height++] = {&node, child, groups};
      }
    };

    open(instance_ == kNone ? geometry_.root : geometry_.instances[instance_].root,
         (1U << kPacketGroups) - 1);
    while (height > 0) {
      auto [parent, child, groups] = stack[--height];
      NodeRef ref = parent->children[child];
      if (ref.kind() == NodeRef::kPatch) {
        if (const NodeRef root = geometry_.patch_root(ref); root != NodeRef::none()) ref = root;
      }
      const Box box = box_of(*parent, child);
      if (ref.kind() == NodeRef::kInner) {
        // One group that enters is reason enough, and those before it need not be asked again.
        while (groups != 0 && entering(box, std::countr_zero(groups)) == 0) groups &= groups - 1;
        if (groups != 0) open(ref, groups);
        continue;
      }
      RaySet rays = 0;
      for (; groups != 0; groups &= groups - 1) {
        const int group = std::countr_zero(groups);
        rays |= RaySet{entering(box, group)} << group * kBvhWidth;
      }
      if (rays != 0) visit(ref, rays);
    }
  }

 private:
  struct Group {
    Vector8 inverse, near_offset, far_offset;
    /// In the order of axes_.
    Vector8 origin;
    Float8 shear_x, shear_y;
    /// The nearest hit so far. Minus infinity in the lanes of rays that are not members.
    Float8 t_max;
  };

  struct Box {
    Vector8 near, far;
  };

  /// Along one axis, over all members.
  struct Extremes {
    float near_origin, far_origin, least_inverse, greatest_inverse;
  };

  void prepare(int number, RaySet candidates) {
    Group& group = groups_[number];
    Vector8 direction;
    for (int axis = 0; axis < 3; ++axis) direction[axis] = load_group(packet_.direction[axis], number);
    const Float8 largest =
        max(max(magnitude(direction[0]), magnitude(direction[1])), magnitude(direction[2]));
    // Shuffling by this spreads a group's bits of `candidates` over its lanes.
    uint32_t spread = 0;
    for (int lane = 0; lane < kBvhWidth; ++lane)
      spread |= (candidates >> (number * kBvhWidth + lane) & 1) << 4 * lane;
    constexpr Lanes<float> kFlags{0, 1};
    Mask8 joins = less(broadcast(0), Shuffle::unpack(spread)(load(kFlags.data())));
    joins = joins & at_most(largest, magnitude(direction[axes_[2]]) * broadcast(2));
    for (int axis = 0; axis < 3; ++axis) {
      const Float8 sign = broadcast((near_plane_[axis] & 1) != 0 ? -1.0F : 1.0F);
      const Float8 forwards = direction[axis] * sign;
      joins = joins & at_most(broadcast(0), forwards);
      group.inverse[axis] = sign / max(forwards, largest * broadcast(kLeastSlope));
      const Float8 offset = -load_group(packet_.origin[axis], number) * group.inverse[axis];
      group.near_offset[axis] = offset - magnitude(offset) * broadcast(kOriginSlack);
      group.far_offset[axis] = offset + magnitude(offset) * broadcast(kOriginSlack);
      group.origin[axis] = load_group(packet_.origin[axes_[axis]], number);
    }
    group.shear_x = -direction[axes_[0]] * group.inverse[axes_[2]];
    group.shear_y = -direction[axes_[1]] * group.inverse[axes_[2]];
    const Float8 t_max = load_group(hits_.t, number);
    const Mask8 traceable = less(broadcast(0), t_max + nan_unless_sound(group.origin, direction, largest));
    group.t_max = select(joins & traceable, t_max, broadcast(-kInfinity));
    settled_ |= RaySet{static_cast<uint8_t>(bits(joins) | ~bits(traceable))} << number * kBvhWidth;
  }

  /// The least and the greatest over the members.
  template <typename ValuesOfGroup>
  std::array<float, 2> range(const ValuesOfGroup& values_of) const {
    Float8 low = broadcast(kInfinity);
    Float8 high = broadcast(-kInfinity);
    for (int group = 0; group < kPacketGroups; ++group) {
      const Mask8 member = less(broadcast(-kInfinity), groups_[group].t_max);
      low = select(member, min(values_of(group), low), low);
      high = select(member, max(values_of(group), high), high);
    }
    return {first_lane(least(low)), -first_lane(least(-high))};
  }

  void bound_members() {
    for (int axis = 0; axis < 3; ++axis) {
      auto origin = range([&](int group) { return load_group(packet_.origin[axis], group); });
      origin[0] -= std::abs(origin[0]) * kOriginSlack;
      origin[1] += std::abs(origin[1]) * kOriginSlack;
      const auto inverse = range([&](int group) { return groups_[group].inverse[axis]; });
      const int negative = near_plane_[axis] & 1;
      extremes_[axis] = {origin[1 - negative], origin[negative], inverse[0], inverse[1]};
    }
    update_reach();
  }

  void update_reach() {
    Float8 farthest = groups_[0].t_max;
    for (const Group& group : groups_) farthest = max(farthest, group.t_max);
    reach_ = -least(-farthest);
  }

  Mask8 may_enter(const BvhNode& node) const {
    Float8 near = broadcast(0);
    Float8 far = reach_;
    for (int axis = 0; axis < 3; ++axis) {
      const Extremes& extremes = extremes_[axis];
      const Float8 to_near = load(node.planes[near_plane_[axis]].data()) - broadcast(extremes.near_origin);
      const Float8 to_far = load(node.planes[near_plane_[axis] ^ 1].data()) - broadcast(extremes.far_origin);
      const Float8 low = broadcast(extremes.least_inverse);
      const Float8 high = broadcast(extremes.greatest_inverse);
      near = max(min(to_near * low, to_near * high), near);
      far = min(max(to_far * low, to_far * high), far);
    }
    return at_most(near, far * broadcast(kFarSlack));
  }

  Box box_of(const BvhNode& node, uint32_t child) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.near[axis] = broadcast(node.planes[near_plane_[axis]][child]);
      box.far[axis] = broadcast(node.planes[near_plane_[axis] ^ 1][child]);
    }
    return box;
  }

  /// One bit for each ray of the group.
  unsigned entering(const Box& box, int number) const {
    const Group& group = groups_[number];
    Float8 near = broadcast(0);
    Float8 far = group.t_max;
    for (int axis = 0; axis < 3; ++axis) {
      near = max(multiply_add(box.near[axis], group.inverse[axis], group.near_offset[axis]), near);
      far = min(multiply_add(box.far[axis], group.inverse[axis], group.far_offset[axis]), far);
    }
    return bits(at_most(near, far * broadcast(kFarSlack)));
  }

  void visit(NodeRef ref, RaySet rays) {
    if (instance_ != kNone || ref.kind() == NodeRef::kCapsules) ++hits_.visits;
    if (ref.kind() == NodeRef::kTriangles) {
      for (int group = 0; group < kPacketGroups; ++group) {
        if (static_cast<uint8_t>(rays >> group * kBvhWidth) != 0) visit_triangles(ref, group);
      }
    } else {
      if (ref.kind() == NodeRef::kPatch) park(ref, rays);
      if (ref.kind() == NodeRef::kShape) visit_shape(ref, rays);
      if (ref.kind() == NodeRef::kInstance) visit_instance(ref.index(), rays);
      if (ref.kind() == NodeRef::kCapsules) visit_capsules(ref, rays);
      for (int group = 0; group < kPacketGroups; ++group) {
        groups_[group].t_max = min(load_group(hits_.t, group), groups_[group].t_max);
      }
    }
    update_reach();
  }

  void visit_triangles(NodeRef ref, int number) {
    const TriangleLeaf& leaf = geometry_.leaf(ref);
    Group& group = groups_[number];
    const auto corner = [&](int which, uint32_t lane) {
      Vector8 relative;
      for (int i = 0; i < 3; ++i)
        relative[i] = broadcast(leaf.vertices[which][axes_[i]][lane]) - group.origin[i];
      return relative;
    };
    std::array<Mask8, kBvhWidth> pierced;
    unsigned candidates = 0;
    for (uint32_t lane = 0; lane < kBvhWidth && leaf.triangle[lane] != kNone; ++lane) {
      pierced[lane] =
          pierces(corner(0, lane), corner(1, lane), corner(2, lane), group.shear_x, group.shear_y);
      candidates |= static_cast<unsigned>(bits(pierced[lane]) != 0) << lane;
    }
    for (; candidates != 0; candidates &= candidates - 1) {
      const auto lane = static_cast<uint32_t>(std::countr_zero(candidates));
      Vector8 normal;
      for (int i = 0; i < 3; ++i) normal[i] = broadcast(leaf.normal[axes_[i]][lane]);
      const Float8 t = plane_depth(corner(0, lane), corner(1, lane)[2], corner(2, lane)[2], normal,
                                   group.shear_x, group.shear_y) *
                       group.inverse[axes_[2]];
      Mask8 hit = pierced[lane] & less(broadcast(0), t) & less(t, group.t_max);
      if (is_one_sided(geometry_, ref, lane, instance_)) hit = hit & meets_front(normal, group);
      const auto record = [&](auto& values, Float8 value) {
        void* const place = &values[number * kBvhWidth];
        store(select(hit, value, load(place)), place);
      };
      group.t_max = select(hit, t, group.t_max);
      record(hits_.t, t);
      record(hits_.leaf, broadcast(std::bit_cast<float>(ref)));
      record(hits_.lane, broadcast(std::bit_cast<float>(lane)));
      record(hits_.instance, broadcast(std::bit_cast<float>(instance_)));
    }
  }

  Mask8 meets_front(const Vector8& normal, const Group& group) const {
    const Float8 slope = normal[2] - multiply_add(group.shear_x, normal[0], group.shear_y * normal[1]);
    return at_most(slope * group.inverse[axes_[2]], broadcast(0));
  }

  /// Nothing is nearer than 0, so the rays find no more.
  void park(NodeRef patch, RaySet rays) {
    for (; rays != 0; rays &= rays - 1) {
      hits_.t[std::countr_zero(rays)] = 0;
      hits_.leaf[std::countr_zero(rays)] = patch;
    }
  }

  void visit_instance(uint32_t instance, RaySet rays) {
    Packet local = packet_;
    for (RaySet left = rays; left != 0; left &= left - 1) {
      const int number = std::countr_zero(left);
      local.set(number, to_object(geometry_.instances[instance], packet_.world_rays[number]));
    }
    trace_packet(geometry_, local, rays, instance, hits_);
  }

  void visit_capsules(NodeRef ref, RaySet rays) {
    const auto& leaf = *reinterpret_cast<const CapsuleLeaf*>(geometry_.address(ref));
    for (; rays != 0; rays &= rays - 1) {
      const int i = std::countr_zero(rays);
      const Ray ray = packet_.ray(i);
      const float inverse = 1 / max_component(abs(ray.direction));
      const Float8 near = capsule_distances(leaf, ray.origin, ray.direction * inverse, inverse, hits_.t[i]);
      for (unsigned lanes = bits(less(near, broadcast(kInfinity))); lanes != 0; lanes &= lanes - 1) {
        const NodeRef shape = leaf.shapes[std::countr_zero(lanes)];
        if (shape != last_curve_) tested_ = 0;
        last_curve_ = shape;
        visit_shape(shape, RaySet{1} << i & ~tested_);
        tested_ |= RaySet{1} << i;
      }
    }
  }

  void visit_shape(NodeRef ref, RaySet rays) {
    for (; rays != 0; rays &= rays - 1) {
      const int i = std::countr_zero(rays);
      const float t = distance_to_shape(geometry_, ref.index(), instance_, packet_.world_rays[i], hits_.t[i]);
      if (!(t < hits_.t[i])) continue;
      hits_.t[i] = t;
      hits_.leaf[i] = ref;
      hits_.instance[i] = instance_;
    }
  }

  const Geometry& geometry_;
  const Packet& packet_;
  PacketHits& hits_;
  uint32_t instance_;
  RaySet settled_ = 0;
  /// The rays that need not test it again, for its other capsules.
  NodeRef last_curve_ = NodeRef::none();
  RaySet tested_ = 0;
  int octant_ = 0;
  std::array<int, 3> axes_, near_plane_;
  std::array<Extremes, 3> extremes_;
  /// The greatest t_max.
  Float8 reach_;
  std::array<Group, kPacketGroups> groups_;
};

inline void trace_packet(const Geometry& geometry, const Packet& packet, RaySet rays, uint32_t instance,
                         PacketHits& hits) {
  while (rays != 0) {
    Bundle bundle(geometry, packet, rays, instance, hits);
    bundle.trace();
    rays &= ~bundle.settled();
  }
}

/// Among hairs and small instances, neighbouring rays share little work, and a batch is quicker. So after a
/// packet with more visits than this, the next few are traced as one batch.
inline constexpr int kMostVisits = 64;
inline constexpr size_t kScatteredRays = 15 * kPacketRays;

inline void trace_packets(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> answers) {
  Packet packet{};
  PacketHits hits{};
  for (size_t first = 0; first < rays.size(); first += kPacketRays) {
    const int count = static_cast<int>(std::min<size_t>(kPacketRays, rays.size() - first));
    for (int i = 0; i < count; ++i) {
      packet.set(i, rays[first + i]);
      hits.t[i] = rays[first + i].t_max;
    }
    packet.world_rays = &rays[first];
    hits.leaf.fill(NodeRef::none());
    hits.visits = 0;
    trace_packet(geometry, packet, ~RaySet{0} >> (kPacketRays - count), kNone, hits);
    for (int i = 0; i < count; ++i) {
      const Hit hit{hits.t[i], hits.leaf[i], hits.lane[i], hits.instance[i]};
      answers[first + i] = hit.found() ? hit : Hit{};
    }
    if (hits.visits > kMostVisits && geometry.one_sided == nullptr) {
      const size_t next = first + static_cast<size_t>(count);
      const size_t scattered = std::min(kScatteredRays, rays.size() - next);
      BatchTracer<false>::trace(geometry, rays.subspan(next, scattered), answers.subspan(next, scattered));
      first += scattered;
    }
  }
}

}  // namespace raywright::RW_ISA
