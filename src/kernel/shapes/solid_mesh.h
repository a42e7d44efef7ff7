// Where a line is inside a closed mesh.
#pragma once

#include "kernel/bvh/bvh.h"
#include "kernel/shapes/solid_spans.h"

namespace raywright {

/// A quick test of many boxes against one line, from t_min to t_max.
class BoxProbe {
 public:
  RW_KERNEL BoxProbe(const Line& line, double t_min, double t_max)
      : origin_(line.origin), t_min_(t_min), t_max_(t_max) {
    const double least = max_component(abs(line.direction)) * 0x1p-200;
    for (int axis = 0; axis < 3; ++axis)
      inverse_[axis] =
          1 / std::copysign(std::max(std::abs(line.direction[axis]), least), line.direction[axis]);
  }

  RW_KERNEL bool meets(const Bounds3f& box) const {
    const Vec3d to_lower = (to_double(box.lower) - origin_) * inverse_;
    const Vec3d to_upper = (to_double(box.upper) - origin_) * inverse_;
    const double enter = std::max(max_component(min(to_lower, to_upper)), t_min_);
    const double exit = std::min(min_component(max(to_lower, to_upper)), t_max_);
    return enter <= exit + std::abs(exit) * rounding_error<double>(8) && !box.empty();
  }

 private:
  Vec3d origin_, inverse_;
  double t_min_, t_max_;
};

/// Counts how often the mesh winds around each point of the line, so that shells may overlap. A crossing's
/// face is its leaf's index times eight, plus its lane.
class MeshCrossings {
 public:
  RW_KERNEL MeshCrossings(const Geometry& geometry, NodeRef root, const Line& line, double t_min)
      : line_(line), t_min_(t_min), z_(max_axis(abs(line.direction))) {
    const BoxProbe probe(line, t_min, kInfinityOf<double>);
    std::array<NodeRef, (kBvhWidth - 1) * kMaxBvhDepth + 1> stack;
    size_t height = 0;
    for (stack[height++] = root; height > 0;) {
      const NodeRef ref = stack[--height];
      if (ref.kind() == NodeRef::kTriangles) {
        const TriangleLeaf& leaf = geometry.leaf(ref);
        for (uint32_t lane = 0; lane < kBvhWidth && leaf.triangle[lane] != kNone; ++lane)
          test(leaf, lane, ref.index() * kBvhWidth + lane);
        continue;
      }
      const BvhNode& node = geometry.node(ref);
      for (size_t i = 0; i < kBvhWidth; ++i) {
        if (probe.meets(node.box_of(i))) stack[height++] = node.children[i];
      }
    }
  }

  RW_KERNEL void write(SolidSpans& spans) const {
    spans.clear();
    spans.starts_inside = winding_ > 0;
    size_t count = count_;
    if (count == nearest_.size()) {
      // More may lie beyond. The horizon goes in the last gap that is not a tie.
      for (--count; count > 1 && nearest_[count].t - nearest_[count - 1].t <= 2 * nearest_[count].slack;)
        --count;
      spans.horizon = (nearest_[count - 1].t + nearest_[count].t) / 2;
    }
    int winding = winding_;
    for (const Crossing& crossing : std::span(nearest_).first(count)) {
      const bool was_inside = winding > 0;
      winding += crossing.entering ? 1 : -1;
      if (was_inside != (winding > 0) && !spans.append(crossing)) return;
    }
  }

 private:
  /// Positive if the line passes to the left of an edge. One that meets it exactly counts as moved a little
  /// sideways, so that just one of two neighbours claims it.
  RW_KERNEL static bool left_of(Vec2d from, Vec2d to) {
    const double area = from.x * to.y - from.y * to.x;
    return area != 0 ? area > 0 : from.y != to.y ? from.y > to.y : to.x > from.x;
  }

  RW_KERNEL Vec2d seen_along_line(Vec3d point) const {
    const int x = (z_ + 1) % 3;
    const int y = (z_ + 2) % 3;
    return {point[x] * line_.direction[z_] - point[z_] * line_.direction[x],
            point[y] * line_.direction[z_] - point[z_] * line_.direction[y]};
  }

  RW_KERNEL void test(const TriangleLeaf& leaf, uint32_t lane, uint32_t face) {
    std::array<Vec3d, 3> corners;
    std::array<Vec2d, 3> seen;
    for (int i = 0; i < 3; ++i) {
      corners[i] = to_double(leaf.vertex_at(i, lane));
      seen[i] = seen_along_line(corners[i] - line_.origin);
    }
    const bool turn = left_of(seen[0], seen[1]);
    if (turn != left_of(seen[1], seen[2]) || turn != left_of(seen[2], seen[0])) return;
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double slope = dot(normal, line_.direction);
    const double t = dot(normal, corners[0] - line_.origin) / slope;
    if (!(t > t_min_ && t < kInfinityOf<double>)) return;

    // Its vertices are floats, so a face that was meant to be flush with another is so only to their
    // precision.
    const Vec3d sizes = max(max(abs(corners[0]), abs(corners[1])), abs(corners[2]));
    const double slack = rounding_error<float>(2) * dot(abs(normal), sizes) / std::abs(slope);
    const Crossing crossing{t, face, slope < 0, false, 0, static_cast<float>(slack)};
    winding_ += crossing.entering ? -1 : 1;
    size_t place = count_ < nearest_.size() ? count_++ : count_;
    for (; place > 0 && nearest_[place - 1].t > t; --place) {
      if (place < nearest_.size()) nearest_[place] = nearest_[place - 1];
    }
    if (place < nearest_.size()) nearest_[place] = crossing;
  }

  Line line_;
  double t_min_;
  int z_;
  /// At t_min: the line ends outside, so this is how many more times it leaves than it enters.
  int winding_ = 0;
  size_t count_ = 0;
  std::array<Crossing, 2 * SolidSpans::kRoom> nearest_;
};

}  // namespace raywright
