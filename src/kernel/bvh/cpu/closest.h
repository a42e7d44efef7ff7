// The closest triangle to a point, by branch and bound over the BVH, eight boxes or triangles at a time.
#pragma once

#include "kernel/bvh/cpu/intersect.h"

namespace raywright::RW_ISA {

inline Vector8 broadcast(Vec3f v) {
  return {broadcast(v.x), broadcast(v.y), broadcast(v.z)};
}

inline Vector8 load_vector(const std::array<Lanes<float>, 3>& axes) {
  return {load(axes[0].data()), load(axes[1].data()), load(axes[2].data())};
}

inline Vector8 minus(const Vector8& a, const Vector8& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Vector8 cross8(const Vector8& a, const Vector8& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Of each triangle, the point that is closest to the origin. `edges[i]` leads from `corners[i]` to the next.
inline Vector8 closest_to_origin(const std::array<Vector8, 3>& corners, const std::array<Vector8, 3>& edges,
                                 const Vector8& normal) {
  const Float8 zero = broadcast(0);
  Vector8 closest = corners[0];
  Float8 least_square = dot8(closest, closest), least_turn = broadcast(kInfinity), most_turn = -least_turn;
  for (int i = 0; i < 3; ++i) {
    const Vector8 &from = corners[i], &edge = edges[i];
    const Float8 share = min(max(-dot8(from, edge) / dot8(edge, edge), zero), broadcast(1));
    const Vector8 point{multiply_add(share, edge[0], from[0]), multiply_add(share, edge[1], from[1]),
                        multiply_add(share, edge[2], from[2])};
    const Float8 own_square = dot8(point, point), turn = dot8(cross8(from, edge), normal);
    const Mask8 is_closer = less(own_square, least_square);
    for (int axis = 0; axis < 3; ++axis) closest[axis] = select(is_closer, point[axis], closest[axis]);
    least_square = min(own_square, least_square);
    least_turn = min(turn, least_turn);
    most_turn = max(turn, most_turn);
  }
  // The edges go round the origin's foot, one way or the other, only if that is inside.
  const Mask8 is_inside = less(zero, least_turn) ^ less(most_turn, zero);
  const Float8 height = dot8(corners[0], normal) / dot8(normal, normal);
  for (int axis = 0; axis < 3; ++axis)
    closest[axis] = select(is_inside, normal[axis] * height, closest[axis]);
  return closest;
}

/// Where the world's own boxes and triangles lie, as seen from a point.
class WorldSpace {
 public:
  explicit WorldSpace(Vec3f point) : point_(broadcast(point)) {}

  /// Along each axis, how far each box is; or less than nothing if it spans the point.
  Vector8 gaps(const BvhNode& node) const {
    const auto gap = [&](int axis) {
      return max(load(node.planes[2 * axis].data()) - point_[axis],
                 point_[axis] - load(node.planes[2 * axis + 1].data()));
    };
    return {gap(0), gap(1), gap(2)};
  }
  Vector8 point(const Vector8& own) const { return minus(own, point_); }
  static Vector8 vector(const Vector8& own) { return own; }
  static Vector8 normal(const Vector8& own) { return own; }

 private:
  Vector8 point_;
};

/// Likewise for an instance's. It may be stretched, so they are carried out of it, and not the point in.
class InstanceSpace {
 public:
  InstanceSpace(const Instance& instance, Vec3f point)
      : origin_(broadcast(to_float(instance.to_world.origin - to_double(point)))) {
    const Transform &to_world = instance.to_world, &to_object = instance.to_object;
    const std::array inwards{to_object.x, to_object.y, to_object.z};
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3f row = to_float(Vec3d{to_world.x[axis], to_world.y[axis], to_world.z[axis]});
      rows_[axis] = broadcast(row);
      row_sizes_[axis] = broadcast(abs(row));
      normal_rows_[axis] = broadcast(to_float(inwards[axis]));
    }
  }

  Vector8 gaps(const BvhNode& node) const {
    Vector8 middle, reach, gaps;
    for (int axis = 0; axis < 3; ++axis) {
      const Float8 lower = load(node.planes[2 * axis].data());
      reach[axis] = (load(node.planes[2 * axis + 1].data()) - lower) * broadcast(0.5F);
      middle[axis] = lower + reach[axis];
    }
    middle = point(middle);
    for (int axis = 0; axis < 3; ++axis)
      gaps[axis] = max(middle[axis], -middle[axis]) - dot8(row_sizes_[axis], reach);
    return gaps;
  }
  Vector8 point(const Vector8& own) const {
    const Vector8 turned = vector(own);
    return {turned[0] + origin_[0], turned[1] + origin_[1], turned[2] + origin_[2]};
  }
  Vector8 vector(const Vector8& own) const { return times(rows_, own); }
  Vector8 normal(const Vector8& own) const { return times(normal_rows_, own); }

 private:
  using Rows = std::array<Vector8, 3>;

  static Vector8 times(const Rows& rows, const Vector8& v) {
    return {dot8(rows[0], v), dot8(rows[1], v), dot8(rows[2], v)};
  }

  Vector8 origin_;
  Rows rows_, row_sizes_, normal_rows_;
};

class ClosestSearch {
 public:
  ClosestSearch(const Geometry& geometry, Vec3f point) : geometry_(geometry), point_(point) {}

  ClosestHit run() {
    search(geometry_.root, WorldSpace(point_), kNone);
    found_.hit.t = std::sqrt(least_square_);
    return found_;
  }

 private:
  template <typename Space>
  void search(NodeRef root, const Space& space, uint32_t instance) {
    // A node's children are stored eight at once.
    constexpr size_t kRoom = (kBvhWidth - 1) * kMaxBvhDepth + kBvhWidth;
    std::array<NodeRef, kRoom> refs;
    std::array<float, kRoom> squares;
    size_t height = 0;
    for (NodeRef ref = root;;) {
      if (ref.kind() == NodeRef::kInner) {
        const BvhNode& node = geometry_.node(ref);
        Vector8 gaps = space.gaps(node);
        // An unused child's is infinite or NaN, and stays so.
        for (Float8& gap : gaps) gap = max(broadcast(0), gap);
        const Float8 own = dot8(gaps, gaps);
        if (const auto [closer, closest] = rank(own); closer != 0) {
          const unsigned rest = closer ^ 1U << closest;
          store(compress(rest, load(node.children.data())), &refs[height]);
          store(compress(rest, own), &squares[height]);
          height += std::popcount(rest);
          ref = node.children[closest];
          continue;
        }
      } else if (ref.kind() == NodeRef::kTriangles) {
        test(ref, space, instance);
      } else if constexpr (std::is_same_v<Space, WorldSpace>) {
        const Instance& inner = geometry_.instances[ref.index()];
        search(inner.root, InstanceSpace(inner, point_), ref.index());
      }
      do {
        if (height == 0) return;
      } while (squares[--height] >= least_square_);
      ref = refs[height];
    }
  }

  template <typename Space>
  void test(NodeRef ref, const Space& space, uint32_t instance) {
    const TriangleLeaf& leaf = geometry_.leaf(ref);
    std::array<Vector8, 3> corners, edges;
    for (int i = 0; i < 3; ++i) {
      const Vector8 corner = load_vector(leaf.vertices[i]);
      corners[i] = space.point(corner);
      edges[i] = space.vector(minus(load_vector(leaf.vertices[(i + 1) % 3]), corner));
    }
    const Vector8 points = closest_to_origin(corners, edges, space.normal(load_vector(leaf.normal)));
    const Float8 own = dot8(points, points);
    const auto [closer, lane] = rank(own);
    if (closer == 0) return;
    const auto in_lane = [lane = lane](Float8 values) { return std::bit_cast<Lanes<float>>(values)[lane]; };
    least_square_ = in_lane(own);
    found_ = {{0, ref, lane, instance}, {in_lane(points[0]), in_lane(points[1]), in_lane(points[2])}};
  }

  /// From squared distances: a bit for each lane that is closer than what has been found, and the closest.
  std::pair<unsigned, uint32_t> rank(Float8 squares) const {
    const Mask8 is_closer = less(squares, broadcast(least_square_));
    const Float8 smallest = least(select(is_closer, squares, broadcast(kInfinity)));
    return {bits(is_closer), std::countr_zero(bits(at_most(squares, smallest)))};
  }

  const Geometry& geometry_;
  Vec3f point_;
  float least_square_ = kInfinity;
  ClosestHit found_{};
};

inline void find_closest(const Geometry& geometry, std::span<const Vec3f> points,
                         std::span<ClosestHit> hits) {
  for (size_t i = 0; i < points.size(); ++i) hits[i] = ClosestSearch(geometry, points[i]).run();
}

}  // namespace raywright::RW_ISA
