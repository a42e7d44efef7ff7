// Traversal of rays that have nothing in common.
//
// A lone ray spends its time on mispredicted branches and on waiting for its next node. Here many are in
// flight, each with its own stack. A round takes one step for each, in one loop for each kind of step. No
// step branches on its data and neighbouring steps are independent, so the processor overlaps them.
#pragma once

#include "kernel/cpu/intersect.h"

namespace raywright::RW_ISA {

/// What the tests need of a ray, worked out once for each space that it enters.
struct RayConstants {
  Float4 inverse, near_offset, far_offset;
  /// In the order of `axes`.
  std::array<float, 3> origin;
  float shear_x, shear_y, inverse_z;
  std::array<uint8_t, 3> axes;
  /// Indices into BvhNode::planes.
  std::array<uint8_t, 3> near_plane;
  uint8_t octant;

  void set(const Ray& ray) {
    const Float4 from{ray.origin.x, ray.origin.y, ray.origin.z, 0};
    const Float4 towards{ray.direction.x, ray.direction.y, ray.direction.z, 1};
    const Int4 sign = reinterpret_cast<Int4>(towards) & INT32_MIN;
    const auto magnitude = [](Float4 v) {
      return reinterpret_cast<Float4>(reinterpret_cast<Int4>(v) & INT32_MAX);
    };
    const Float4 size = magnitude(towards);
    const float larger = std::max(size[0], size[1]);
    const int z = std::max(static_cast<int>(size[1] > size[0]), 2 * static_cast<int>(size[2] > larger));
    const Float4 floor = Float4{} + std::max(larger, size[2]) * kLeastSlope;
    inverse = 1 / reinterpret_cast<Float4>(reinterpret_cast<Int4>(size > floor ? size : floor) | sign);
    const Float4 offset = -from * inverse;
    near_offset = offset - magnitude(offset) * kOriginSlack;
    far_offset = offset + magnitude(offset) * kOriginSlack;

    const std::array<int, 3> order = axes_ending_with(z);
    octant = 0;
    for (int i = 0; i < 3; ++i) {
      const int negative = static_cast<int>(sign[i] != 0);
      near_plane[i] = static_cast<uint8_t>(2 * i + negative);
      octant |= static_cast<uint8_t>(negative << i);
      axes[i] = static_cast<uint8_t>(order[i]);
      origin[i] = from[order[i]];
    }
    inverse_z = inverse[z];
    shear_x = -towards[order[0]] * inverse_z;
    shear_y = -towards[order[1]] * inverse_z;
  }
};

/// With kAnyHit, a ray ends at the first hit that it finds, and needs neither order nor distances.
template <bool kAnyHit>
class BatchTracer {
 public:
  using Answer = std::conditional_t<kAnyHit, uint8_t, Hit>;

  static void trace(const Geometry& geometry, std::span<const Ray> rays, std::span<Answer> answers) {
    BatchTracer(geometry, rays, answers).run();
  }

 private:
  static constexpr int kInFlight = 32;
  /// Below the bottom lie enough end markers to read eight entries from any height.
  static constexpr uint32_t kStackBottom = kBvhWidth;
  static constexpr int kStackSize = kStackBottom + 2 * (kBvhWidth - 1) * kMaxBvhDepth + 3 * kBvhWidth;

  struct alignas(NodeRef::kLineBytes) Flight {
    RayConstants ray;
    float t_max;
    NodeRef current;
    uint32_t height;
    uint32_t instance;
    uint32_t number;
    /// The second is the nearest so far. A step that finds nothing writes to the first, to avoid a branch.
    std::array<Hit, 2> hits;
    std::array<NodeRef, kStackSize> stack;
    std::array<float, kStackSize> distances;
  };
  static_assert(sizeof(Flight) / NodeRef::kLineBytes % 2 == 1, "flights should spread over the cache's sets");

  struct Queue {
    std::array<Flight*, kInFlight + 1> flights;
    size_t size = 0;

    Flight* const* begin() const { return flights.data(); }
    Flight* const* end() const { return flights.data() + size; }
  };

  BatchTracer(const Geometry& geometry, std::span<const Ray> rays, std::span<Answer> answers)
      : geometry_(geometry), rays_(rays), answers_(answers) {}

  void run() {
    for (Flight& flight : flights_) {
      flight.stack[kStackBottom - 1] = NodeRef::none();
      std::fill_n(flight.distances.begin(), kStackBottom, -kInfinity);
      if (start_next_ray(flight)) active_.flights[active_.size++] = &flight;
    }
    while (active_.size > 0) {
      route();
      for (Flight* flight : at_node_) visit_node(*flight);
      for (Flight* flight : at_leaf_) visit_leaf(*flight);
      for (Flight* flight : elsewhere_) visit_other(*flight);
    }
  }

  /// Pops each stack, and queues the ray by what it found there. Writing to every queue and advancing one is
  /// cheaper than a branch.
  void route() {
    size_t nodes = 0;
    size_t leaves = 0;
    size_t others = 0;
    const Geometry geometry = geometry_;
    for (Flight* flight : active_) {
      const NodeRef ref = flight->stack[--flight->height];
      flight->current = ref;
      for (size_t line = 0; line < 4; ++line)
        __builtin_prefetch(geometry.address(ref) + line * NodeRef::kLineBytes);
      at_node_.flights[nodes] = at_leaf_.flights[leaves] = elsewhere_.flights[others] = flight;
      nodes += static_cast<size_t>(ref.kind() == NodeRef::kInner);
      leaves += static_cast<size_t>(ref.kind() == NodeRef::kTriangles);
      others += static_cast<size_t>(ref.kind() > NodeRef::kTriangles);
    }
    at_node_.size = nodes;
    at_leaf_.size = leaves;
    elsewhere_.size = others;
  }

  void visit_node(Flight& flight) const {
    const BvhNode& node = geometry_.node(flight.current);
    const RayConstants& ray = flight.ray;
    const auto distance = [&](int axis, int plane, const Float4& offset) {
      return multiply_add(load(node.planes[plane].data()), broadcast(ray.inverse[axis]),
                          broadcast(offset[axis]));
    };
    const auto entry = [&](int axis) { return distance(axis, ray.near_plane[axis], ray.near_offset); };
    const auto exit = [&](int axis) { return distance(axis, ray.near_plane[axis] ^ 1, ray.far_offset); };
    const Float8 near = max(max(entry(0), broadcast(0)), max(entry(1), entry(2)));
    const Float8 far =
        min(min(broadcast(flight.t_max), exit(0)), min(exit(1), exit(2))) * broadcast(kFarSlack);
    const Mask8 entered = at_most(near, far);
    const Float8 children = load(node.children.data());
    const uint32_t height = flight.height;
    if constexpr (kAnyHit) {
      store(compress(bits(entered), children), &flight.stack[height]);
    } else {
      const Shuffle far_to_near = Shuffle::unpack(node.order[ray.octant]);
      const Float8 ordered = far_to_near(select(entered, near, broadcast(kInfinity)));
      const unsigned lanes = bits(less(ordered, broadcast(kInfinity)));
      store(compress(lanes, far_to_near(children)), &flight.stack[height]);
      store(compress(lanes, ordered), &flight.distances[height]);
      flight.height = height + std::popcount(lanes);
      return;
    }
    flight.height = height + std::popcount(bits(entered));
  }

  void visit_leaf(Flight& flight) const {
    const TriangleLeaf& leaf = geometry_.leaf(flight.current);
    const RayConstants& ray = flight.ray;
    std::array<Vector8, 3> corners;
    Vector8 normal;
    for (int i = 0; i < 3; ++i) {
      for (int corner = 0; corner < 3; ++corner) {
        corners[corner][i] = load(leaf.vertices[corner][ray.axes[i]].data()) - broadcast(ray.origin[i]);
      }
      normal[i] = load(leaf.normal[ray.axes[i]].data());
    }
    const auto& [a, b, c] = corners;
    const Float8 shear_x = broadcast(ray.shear_x);
    const Float8 shear_y = broadcast(ray.shear_y);
    const Float8 t = plane_depth(a, b[2], c[2], normal, shear_x, shear_y) * broadcast(ray.inverse_z);
    const Float8 t_max = broadcast(flight.t_max);
    const Mask8 hit = pierces(a, b, c, shear_x, shear_y) & less(broadcast(0), t) & less(t, t_max);
    const bool any = bits(hit) != 0;
    if constexpr (kAnyHit) {
      flight.hits[any].leaf = flight.current;
      flight.height = any ? kStackBottom : flight.height;
    } else {
      const Float8 candidates = select(hit, t, t_max);
      const Float8 nearest = least(candidates);
      const auto lane = static_cast<uint32_t>(std::countr_zero(bits(at_most(candidates, nearest))));
      flight.t_max = first_lane(nearest);
      flight.hits[any] = {first_lane(nearest), flight.current, lane, flight.instance};
      drop_entries_beyond(flight, nearest);
    }
  }

  /// Only the top eight entries are looked at. One that is missed costs a step that finds nothing.
  static void drop_entries_beyond(Flight& flight, Float8 t) {
    const uint32_t base = flight.height - kBvhWidth;
    const Float8 distances = load(&flight.distances[base]);
    const unsigned kept = bits(at_most(distances, t * broadcast(kFarSlack)));
    store(compress(kept, distances), &flight.distances[base]);
    store(compress(kept, load(&flight.stack[base])), &flight.stack[base]);
    flight.height = base + std::popcount(kept);
  }

  void visit_other(Flight& flight) {
    switch (flight.current.kind()) {
      case NodeRef::kInstance: {
        flight.instance = flight.current.index();
        const Instance& instance = geometry_.instances[flight.instance];
        flight.ray.set(to_object(instance, rays_[flight.number]));
        push(flight, NodeRef::to(NodeRef::kInstanceEnd, 0));
        push(flight, instance.root);
        break;
      }
      case NodeRef::kInstanceEnd:
        flight.instance = kNone;
        flight.ray.set(rays_[flight.number]);
        break;
      default: finish(flight);
    }
  }

  static void push(Flight& flight, NodeRef ref) {
    flight.stack[flight.height] = ref;
    flight.distances[flight.height++] = -kInfinity;
  }

  void finish(Flight& flight) {
    if constexpr (kAnyHit) {
      answers_[flight.number] = static_cast<uint8_t>(flight.hits[1].found());
    } else {
      answers_[flight.number] = flight.hits[1];
    }
    if (start_next_ray(flight)) return;
    Flight** const end = active_.flights.data() + active_.size--;
    *std::find(active_.flights.data(), end, &flight) = end[-1];
  }

  bool start_next_ray(Flight& flight) {
    if (next_ray_ == rays_.size()) return false;
    flight.number = next_ray_++;
    flight.ray.set(rays_[flight.number]);
    flight.t_max = rays_[flight.number].t_max;
    flight.instance = kNone;
    flight.hits[1] = {};
    flight.height = kStackBottom;
    push(flight, geometry_.root);
    return true;
  }

  const Geometry geometry_;
  std::span<const Ray> rays_;
  std::span<Answer> answers_;
  uint32_t next_ray_ = 0;
  Queue active_, at_node_, at_leaf_, elsewhere_;
  std::array<Flight, kInFlight> flights_;
};

}  // namespace raywright::RW_ISA
