// Traversal by persistent warps, whose lanes take new rays from a queue as they finish (Aila and Laine 2009;
// Ylitie, Karras and Laine 2017).
#pragma once

#include "device/queue.h"
#include "kernel/bvh/gpu/traversal.h"

namespace raywright {

inline constexpr int kWarpLanes = 32;

enum class WarpStep : uint8_t { kRefill, kNode, kPrimitive, kShape, kCount };

/// A stage that is called once for each warp, with a Warp, and goes on until its queue is empty. A GPU calls
/// it in each lane's thread, and the tests simulate all lanes in one. So a Warp has:
///
///     kLanesHere                 how many lanes one call holds
///     count(holds)               for how many of the whole warp's lanes `holds(lane)` is true
///     take(step, holds, work)    calls `work(lane)` for those
struct WarpStage {};

/// Rays has kAnyHit; start(traversal, geometry, item); and finish(item, hit, turn), which returns whether the
/// item has another ray. The first is turn 1.
template <typename Rays>
struct TraceStage : WarpStage {
  CompressedGeometry geometry;
  Queue<> queue;
  /// How many of its items were taken. It starts at 0.
  uint32_t* taken;
  Rays rays;

  template <typename Warp>
  RW_KERNEL void operator()(Warp& warp) const {
    std::array<Lane, Warp::kLanesHere> lanes;
    std::array<SiblingStack, Warp::kLanesHere> stacks;
    const auto is_idle = [&](int i) { return lanes[i].is_done() && !lanes[i].has_retired; };
    const auto at_node = [&](int i) { return lanes[i].can_visit_node(); };
    const auto at_primitive = [&](int i) { return lanes[i].can_visit_primitive(); };
    const auto at_shape = [&](int i) { return lanes[i].can_visit_shape(); };
    for (;;) {
      const int idle = warp.count(is_idle), nodes = warp.count(at_node),
                primitives = warp.count(at_primitive);
      const int busy = std::max(nodes, primitives);
      if (idle >= kLeastToRefill || idle > busy) {
        warp.take(WarpStep::kRefill, is_idle, [&](int i) { refill(lanes[i]); });
      } else if (!kPlainOnly && warp.count(at_shape) > kShapesForOne * busy) {
        warp.take(WarpStep::kShape, at_shape, [&](int i) { lanes[i].visit_shape(geometry, stacks[i]); });
      } else if (primitives + primitives / 4 > nodes) {
        // A little before they are the most, as this step is the cheaper.
        warp.take(WarpStep::kPrimitive, at_primitive,
                  [&](int i) { lanes[i].visit_primitive(geometry, stacks[i]); });
      } else if (nodes > 0) {
        warp.take(WarpStep::kNode, at_node, [&](int i) { lanes[i].visit_node(geometry, stacks[i]); });
      } else {
        return;
      }
    }
  }

 private:
  /// Refilling is a step too, in which the other lanes wait.
  static constexpr int kLeastToRefill = kWarpLanes / 4;
  /// A shape costs many other steps, so it pays to take those with few lanes, if more then wait at shapes.
  static constexpr int kShapesForOne = 2;

  struct Lane : CompressedTraversal<Rays::kAnyHit> {
    uint32_t item = 0;
    int turn = 0;
    bool has_retired = false;
  };

  RW_KERNEL void refill(Lane& lane) const {
    if (lane.turn == 0 || !rays.finish(lane.item, lane.hit(), lane.turn)) {
      const uint32_t next = take_number(*taken);
      lane.has_retired = next >= *queue.count;
      if (lane.has_retired) return;
      lane.item = queue.items[next];
      lane.turn = 0;
    }
    ++lane.turn;
    rays.start(lane, geometry, lane.item);
  }
};

}  // namespace raywright
