#include "kernel/medium/medium.h"

#include "kernel/shapes/shape.h"

namespace raywright {

RW_KERNEL_CALL const Medium* medium_at(const World& world, Vec3f point) {
  const Media& media = world.media;
  if (media.solids.empty()) return media.around;
  // Any direction would do, but modellers line things up with the simple ones.
  const Line line{to_double(point), {0.5773, 0.6931, 0.4343}};
  uint32_t best = kNone;
  std::array<NodeRef, (kBvhWidth - 1) * kMaxBvhDepth + 1> stack;
  size_t height = 0;
  for (stack[height++] = media.root; height > 0;) {
    const NodeRef ref = stack[--height];
    if (ref.kind() == NodeRef::kInner) {
      const auto& [planes, children, order] = world.geometry.node(ref);
      for (int i = 0; i < kBvhWidth; ++i) {
        const auto between = [&](int axis) {
          return planes[2 * axis][i] <= point[axis] && point[axis] <= planes[2 * axis + 1][i];
        };
        if (between(0) && between(1) && between(2)) stack[height++] = children[i];
      }
    } else if (ref.index() < best) {
      const PlacedShape& solid = media.solids[ref.index()];
      Crossing first;
      CrossingList list({&first, 1}, 0, kInfinityOf<double>);
      find_crossings(world.geometry, solid.primitive, line.through(solid.to_object), list);
      if (list.full() && !first.entering) best = ref.index();
    }
  }
  return best == kNone ? media.around : &world.materials[media.solids[best].material].interior;
}

}  // namespace raywright
