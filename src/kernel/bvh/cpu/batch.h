// Traversal of rays that have nothing in common.
//
// A lone ray spends its time on mispredicted branches and on waiting for its next node. Here many are in
// flight, each with its own stack. A round takes one step for each, in one loop for each kind of step. No
// step branches on its data and neighbouring steps are independent, so the processor overlaps them.
#pragma once

#include <utility>

#include "kernel/bvh/cpu/ray_constants.h"

namespace raywright::RW_ISA {

/// With kAnyHit, a ray ends at the first hit that it finds, and needs neither order nor distances.
template <bool kAnyHit>
class BatchTracer {
 public:
  static void trace(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> answers) {
    BatchTracer(geometry, rays, answers).run();
  }

 private:
  static constexpr int kInFlight = 32;
  /// Below the bottom lie enough end markers to read eight entries from any height.
  static constexpr size_t kStackBottom = kBvhWidth;
  static constexpr size_t kStackSize = kStackBottom + 3 * (kBvhWidth - 1) * kMaxBvhDepth + 3 * kBvhWidth;

  struct alignas(NodeRef::kLineBytes) Flight {
    RayConstants ray;
    /// The node or leaf that the ray stands at.
    const void* place;
    size_t height;
    float t_max;
    uint32_t instance;
    uint32_t number;
    /// A ray passes several of a curve's capsules in a row, and one test serves for all.
    NodeRef last_shape;
    /// The second is the answer so far. A step that finds nothing may write to the first, to avoid a branch.
    std::array<Hit, 2> answers;
    std::array<NodeRef, kStackSize> stack;
    std::array<float, kStackSize> distances;

    NodeRef last_popped() const { return stack[height]; }
    void push(NodeRef ref) {
      stack[height] = ref;
      if constexpr (!kAnyHit) distances[height] = -kInfinity;
      ++height;
    }
  };
  static_assert(sizeof(Flight) / NodeRef::kLineBytes % 2 == 1, "flights should spread over the cache's sets");

  /// Where the queue for each NodeRef::Kind ends in `queues_`: a byte each, so that all fit in one register.
  class QueueEnds {
   public:
    uint8_t append(NodeRef::Kind kind) {
      const uint8_t slot = end(kind);
      bytes_ += uint64_t{1} << 8 * kind;
      return slot;
    }
    uint8_t size(NodeRef::Kind kind) const { return end(kind) - kind * kInFlight; }

   private:
    uint8_t end(NodeRef::Kind kind) const { return static_cast<uint8_t>(bytes_ >> 8 * kind); }

    uint64_t bytes_ = uint64_t{0x0706050403020100} * kInFlight;
  };
  static constexpr size_t kQueueSlots = kInFlight << NodeRef::kKindBits;
  static_assert(kQueueSlots <= 256);

  BatchTracer(const Geometry& geometry, std::span<const Ray> rays, std::span<Hit> answers)
      : geometry_(geometry), rays_(rays), answers_(answers) {}

  [[gnu::flatten]] void run() {
    for (Flight& flight : std::span(flights_).first(std::min(flights_.size(), rays_.size()))) {
      flight.stack[kStackBottom - 1] = NodeRef::none();
      std::fill_n(flight.distances.begin(), kStackBottom, -kInfinity);
      active_[active_count_++] = &flight;
      start_next_ray(flight);
    }
    while (active_count_ > 0) {
      // Leaves are the likeliest to be far away in memory, so they are asked for first and visited last.
      for (Flight* flight : queue(NodeRef::kTriangles)) {
        prefetch(flight->place, sizeof(BvhNode), offsetof(TriangleLeaf, triangle));
      }
      for (Flight* flight : queue(NodeRef::kShape)) prefetch_shape(*flight);
      for (Flight* flight : queue(NodeRef::kPatch)) enter_patch(*flight);
      for (Flight* flight : queue(NodeRef::kEnd)) finish(*flight);
      for (Flight* flight : queue(NodeRef::kInstance)) enter_instance(*flight);
      for (Flight* flight : queue(NodeRef::kInstanceEnd)) leave_instance(*flight);
      for (Flight* flight : queue(NodeRef::kCapsules)) visit_capsules(*flight);
      for (Flight* flight : queue(NodeRef::kInner)) visit_node(*flight);
      for (Flight* flight : queue(NodeRef::kTriangles)) visit_leaf(*flight);
      for (Flight* flight : queue(NodeRef::kShape)) visit_shape(*flight);
      route();
    }
  }

  std::span<Flight* const> queue(NodeRef::Kind kind) const {
    return {&queues_[kind * kInFlight], queue_ends_.size(kind)};
  }

  [[gnu::always_inline]] static void prefetch(const void* place, size_t first_byte, size_t end_byte) {
    for (size_t byte = first_byte; byte < end_byte; byte += NodeRef::kLineBytes) {
      __builtin_prefetch(static_cast<const std::byte*>(place) + byte);
    }
  }

  /// Pops each stack, and queues the ray by what it found there.
  void route() {
    QueueEnds ends;
    const Geometry geometry = geometry_;
    for (Flight* flight : std::span(active_).first(active_count_)) {
      const NodeRef ref = flight->stack[--flight->height];
      flight->place = geometry.address(ref);
      prefetch(flight->place, 0, sizeof(BvhNode));
      queues_[ends.append(ref.kind())] = flight;
    }
    queue_ends_ = ends;
  }

  /// Joins this round's inner nodes, with no trip through the stack.
  void start_at_root(Flight& flight, NodeRef root) {
    flight.place = geometry_.address(root);
    queues_[queue_ends_.append(NodeRef::kInner)] = &flight;
  }

  static void visit_node(Flight& flight) {
    const auto& node = *static_cast<const BvhNode*>(flight.place);
    const RayConstants& ray = flight.ray;
    Float8 near = broadcast(0);
    Float8 far = broadcast(flight.t_max);
    for (int axis = 0; axis < 3; ++axis) {
      const auto distance = [&](const auto& plane_starts, const Float4& offset) {
        const Float8 planes = load(static_cast<const float*>(flight.place) + plane_starts[axis]);
        return multiply_add(planes, broadcast(ray.inverse[axis]), broadcast(offset[axis]));
      };
      near = max(distance(ray.layout.near_planes, ray.near_offset), near);
      far = min(distance(ray.layout.far_planes, ray.far_offset), far);
    }
    const Mask8 entered = at_most(near, far * broadcast(kFarSlack));
    const Float8 children = load(node.children.data());
    const size_t height = flight.height;
    unsigned lanes = 0;
    if constexpr (kAnyHit) {
      lanes = bits(entered);
      store(compress(lanes, children), &flight.stack[height]);
    } else {
      const Shuffle far_to_near = Shuffle::unpack(node.order[ray.layout.octant]);
      const Float8 ordered = far_to_near(select(entered, near, broadcast(kInfinity)));
      lanes = bits(less(ordered, broadcast(kInfinity)));
      store(compress(lanes, far_to_near(children)), &flight.stack[height]);
      store(compress(lanes, ordered), &flight.distances[height]);
    }
    flight.height = height + std::popcount(lanes);
  }

  static void visit_leaf(Flight& flight) {
    const auto& leaf = *static_cast<const TriangleLeaf*>(flight.place);
    const RayConstants& ray = flight.ray;
    const auto& axes = ray.layout.axes;
    std::array<Vector8, 3> corners;
    Vector8 normal;
    for (int i = 0; i < 3; ++i) {
      for (int corner = 0; corner < 3; ++corner) {
        corners[corner][i] = load(leaf.vertices[corner][axes[i]].data()) - broadcast(ray.origin[axes[i]]);
      }
      normal[i] = load(leaf.normal[axes[i]].data());
    }
    const auto& [a, b, c] = corners;
    const Float8 shear_x = broadcast(ray.shear[axes[0]]);
    const Float8 shear_y = broadcast(ray.shear[axes[1]]);
    const Float8 t = plane_depth(a, b[2], c[2], normal, shear_x, shear_y) * broadcast(ray.inverse[axes[2]]);
    const Float8 t_max = broadcast(flight.t_max);
    const Mask8 hit = pierces(a, b, c, shear_x, shear_y) & less(broadcast(0), t) & less(t, t_max);
    const auto any = static_cast<size_t>(bits(hit) != 0);
    if constexpr (kAnyHit) {
      end_if_blocked(flight, any, std::countr_zero(bits(hit)));
    } else {
      const Float8 candidates = select(hit, t, t_max);
      const Float8 nearest = least(candidates);
      const auto lane = static_cast<uint32_t>(std::countr_zero(bits(at_most(candidates, nearest))));
      flight.t_max = first_lane(nearest);
      flight.answers[any] = {flight.t_max, flight.last_popped(), lane, flight.instance};
      drop_entries_beyond(flight, nearest);
    }
  }

  /// `blocked` is 0 or 1.
  static void end_if_blocked(Flight& flight, size_t blocked, uint32_t lane) {
    flight.answers[blocked] = {0, flight.last_popped(), lane, flight.instance};
    flight.height -= blocked * (flight.height - kStackBottom);
  }

  /// Only the top eight entries are looked at. One that is missed costs a step that finds nothing.
  static void drop_entries_beyond(Flight& flight, Float8 t) {
    const size_t base = flight.height - kBvhWidth;
    const Float8 distances = load(&flight.distances[base]);
    const unsigned kept = bits(at_most(distances, t * broadcast(kFarSlack)));
    store(compress(kept, distances), &flight.distances[base]);
    store(compress(kept, load(&flight.stack[base])), &flight.stack[base]);
    flight.height = base + std::popcount(kept);
  }

  static void visit_capsules(Flight& flight) {
    const auto& leaf = *static_cast<const CapsuleLeaf*>(flight.place);
    const RayConstants& ray = flight.ray;
    const float inverse = ray.inverse[ray.layout.axes[2]];
    const Float4 heading = ray.shear * -std::copysign(1.0F, inverse);
    const Float8 near =
        capsule_distances(leaf, {ray.origin[0], ray.origin[1], ray.origin[2]},
                          {heading[0], heading[1], heading[2]}, std::abs(inverse), flight.t_max);
    const unsigned lanes = bits(less(near, broadcast(kInfinity)));
    store(compress(lanes, load(leaf.shapes.data())), &flight.stack[flight.height]);
    if constexpr (!kAnyHit) store(compress(lanes, near), &flight.distances[flight.height]);
    flight.height += std::popcount(lanes);
  }

  void prefetch_shape(const Flight& flight) const {
    const PlacedShape& shape = geometry_.shapes[flight.last_popped().index()];
    __builtin_prefetch(&shape.to_object);
    __builtin_prefetch(&shape.primitive);
  }

  void visit_shape(Flight& flight) const {
    const NodeRef ref = flight.last_popped();
    if (std::exchange(flight.last_shape, ref) == ref) return;
    const float t =
        distance_to_shape(geometry_, ref.index(), flight.instance, rays_[flight.number], flight.t_max);
    const auto any = static_cast<size_t>(t < flight.t_max);
    if constexpr (kAnyHit) {
      end_if_blocked(flight, any, 0);
    } else {
      flight.t_max = t;
      flight.answers[any] = {t, ref, 0, flight.instance};
      drop_entries_beyond(flight, broadcast(t));
    }
  }

  void enter_patch(Flight& flight) {
    const NodeRef root = geometry_.patch_root(flight.last_popped());
    if (root != NodeRef::none()) return start_at_root(flight, root);
    flight.answers[1].leaf = flight.last_popped();
    flight.height = kStackBottom;
  }

  void enter_instance(Flight& flight) {
    flight.instance = flight.last_popped().index();
    const Instance& instance = geometry_.instances[flight.instance];
    flight.last_shape = NodeRef::none();
    flight.push(NodeRef::to(NodeRef::kInstanceEnd, 0));
    if (flight.ray.set(to_object(instance, rays_[flight.number]))) start_at_root(flight, instance.root);
  }

  void leave_instance(Flight& flight) const {
    flight.instance = kNone;
    flight.last_shape = NodeRef::none();
    flight.ray.set(rays_[flight.number]);
  }

  void finish(Flight& flight) {
    answers_[flight.number] = flight.answers[1];
    if (next_ray_ < rays_.size()) {
      start_next_ray(flight);
    } else {
      Flight* const last = active_[--active_count_];
      std::replace(active_.begin(), active_.begin() + active_count_, &flight, last);
    }
  }

  void start_next_ray(Flight& flight) {
    const Ray& ray = rays_[next_ray_];
    flight.number = next_ray_++;
    flight.t_max = ray.t_max;
    flight.instance = kNone;
    flight.last_shape = NodeRef::none();
    flight.answers[1] = {};
    flight.height = kStackBottom;
    if (flight.ray.set(ray)) start_at_root(flight, geometry_.root);
  }

  const Geometry geometry_;
  std::span<const Ray> rays_;
  std::span<Hit> answers_;
  uint32_t next_ray_ = 0;
  uint32_t active_count_ = 0;
  QueueEnds queue_ends_;
  std::array<Flight*, kInFlight> active_;
  std::array<Flight*, kQueueSlots> queues_;
  std::array<Flight, kInFlight> flights_;
};

}  // namespace raywright::RW_ISA
