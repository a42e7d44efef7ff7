#include "compile/bvh.h"

#include <gtest/gtest.h>

#include <cstring>

#include "base/parallel.h"
#include "compile/bvh/collapse.h"
#include "support/triangle_soup.h"

namespace raywright {
namespace {

Bounds3f child_box(const BvhNode& node, uint32_t i) {
  const auto& p = node.planes;
  return {{p[0][i], p[2][i], p[4][i]}, {p[1][i], p[3][i], p[5][i]}};
}

bool holds(const Bounds3f& outer, const Bounds3f& inner) {
  return min(outer.lower, inner.lower) == outer.lower && max(outer.upper, inner.upper) == outer.upper;
}

/// Builds a BVH, and checks all that kernel/bvh/bvh.h promises of it.
class CheckedBvh {
 public:
  /// Item i must refer to instance i.
  explicit CheckedBvh(std::vector<TriangleSoup> parts, std::vector<BvhItem> items = {})
      : parts_(std::move(parts)), items_(std::move(items)), item_visits_(items_.size()) {
    std::vector<BvhTriangles> meshes;
    for (const TriangleSoup& part : parts_) {
      meshes.push_back(part.as_part(static_cast<uint32_t>(meshes.size())));
      triangle_visits_.emplace_back(part.triangles.size());
    }
    const Bvh bvh = build_bvh(meshes, items_, block);
    geometry = {block.data(), bvh.root};
    EXPECT_EQ(bvh.root.kind(), NodeRef::kInner);
    const Bounds3f contents = check(bvh.root, 0);
    EXPECT_TRUE(holds(bvh.bounds, contents) && holds(contents, bvh.bounds));
    for (const auto& visits : triangle_visits_) EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
    for (size_t i = 0; i < items_.size(); ++i) EXPECT_EQ(item_visits_[i], items_[i].bounds.empty() ? 0 : 1);
  }

  LargeBlock block;
  Geometry geometry;
  /// The sum of the areas of all boxes, to which the work of a random ray is proportional.
  double area = 0;

 private:
  /// Returns the bounds of what lies below.
  Bounds3f check(NodeRef ref, int depth) {
    switch (ref.kind()) {
      case NodeRef::kInner: return check_node(geometry.node(ref), depth + 1);
      case NodeRef::kTriangles: return check_leaf(geometry.leaf(ref));
      case NodeRef::kInstance: ++item_visits_.at(ref.index()); return items_[ref.index()].bounds;
      default: return {};
    }
  }

  Bounds3f check_node(const BvhNode& node, int depth) {
    EXPECT_LE(depth, kMaxBvhDepth);
    for (const uint32_t order : node.order) {
      unsigned listed = 0;
      for (int rank = 0; rank < kBvhWidth; ++rank) listed |= 1U << (order >> 4 * rank & 15);
      EXPECT_EQ(listed, 0xffU);
    }
    Bounds3f all;
    for (uint32_t i = 0; i < kBvhWidth; ++i) {
      const Bounds3f box = child_box(node, i);
      const Bounds3f contents = check(node.children[i], depth);
      EXPECT_TRUE(holds(box, contents));
      all.extend(contents);
      if (node.children[i] == NodeRef::none()) {
        EXPECT_TRUE(holds({}, box));
      } else {
        const Vec3d size = to_double(box.size());
        area += size.x * size.y + size.y * size.z + size.z * size.x;
      }
    }
    return all;
  }

  Bounds3f check_leaf(const TriangleLeaf& leaf) {
    Bounds3f all;
    const auto used = static_cast<uint32_t>(kBvhWidth - std::ranges::count(leaf.triangle, kNone));
    for (uint32_t lane = used; lane < kBvhWidth; ++lane) {
      EXPECT_TRUE(std::isnan(leaf.vertex_at(0, lane).x) && leaf.part[lane] == kNone);
    }
    for (uint32_t lane = 0; lane < used; ++lane) {
      ++triangle_visits_.at(leaf.part[lane]).at(leaf.triangle[lane]);
      for (int corner = 0; corner < 3; ++corner) {
        EXPECT_TRUE(leaf.vertex_at(corner, lane) ==
                    parts_[leaf.part[lane]].corner(leaf.triangle[lane], corner));
        all.extend(leaf.vertex_at(corner, lane));
      }
      const Vec3d normal = to_double(leaf.normal_at(lane));
      const Vec3d ab = to_double(leaf.vertex_at(1, lane)) - to_double(leaf.vertex_at(0, lane));
      const Vec3d ac = to_double(leaf.vertex_at(2, lane)) - to_double(leaf.vertex_at(0, lane));
      EXPECT_NEAR(length(normal), 1, 1e-7);
      EXPECT_LE(std::abs(dot(normal, ab)), 1e-7 * length(ab));
      EXPECT_LE(std::abs(dot(normal, ac)), 1e-7 * length(ac));
      EXPECT_GE(dot(normal, cross(ab, ac)), 0);
    }
    return all;
  }

  std::vector<TriangleSoup> parts_;
  std::vector<BvhItem> items_;
  std::vector<std::vector<int>> triangle_visits_;
  std::vector<int> item_visits_;
};

BvhItem item_at(Vec3f center, uint32_t number) {
  return {{center - Vec3f::all(0.1F), center + Vec3f::all(0.1F)}, NodeRef::to(NodeRef::kInstance, number)};
}

TEST(Bvh, HoldsEveryTriangleAndItemOnce) {
  Random random(1);
  for (const int triangles : {0, 1, 4, 5, 33, 3000}) {
    for (const uint32_t item_count : {0, 1, 2, 100}) {
      std::vector<BvhItem> items;
      for (uint32_t i = 0; i < item_count; ++i) items.push_back(item_at(to_float(random_point(random)), i));
      if (item_count > 1) items[1].bounds = {};
      const CheckedBvh bvh(
          {{}, TriangleSoup::scattered(triangles, 0.1, 1), {}, TriangleSoup::scattered(triangles, 0.3, 2)},
          items);
    }
  }
}

TEST(Bvh, TakesTrianglesThatCoincideOrHaveNoArea) {
  TriangleSoup soup;
  for (int i = 0; i < 1000; ++i) {
    soup.add({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    soup.add({1, 2, 3}, {1, 2, 3}, {1, 2, 3});
    soup.add({0, 0, 0}, {1, 2, 4}, {2, 4, 8});
    soup.add({0, 0, 0}, {0, 0, 0}, {0, 0, 1});
  }
  const CheckedBvh bvh({soup});
}

TEST(Bvh, StaysShallowOverGeometricProgressions) {
  for (const double ratio : {1.05, 2.0, 40.0}) {
    TriangleSoup soup;
    soup.add_progressions(ratio);
    const CheckedBvh bvh({soup});
  }
}

TEST(Bvh, CollapsesTheHighestBinaryTreeWithinTheDepthLimit) {
  // A chain whose plan is the worst: every wide node descends by one level.
  std::vector<std::array<BinaryNode, 2>> levels(kMaxBinaryHeight + 1);
  for (size_t height = 1; height < levels.size(); ++height) {
    levels[height][0].children = levels[height - 1].data();
    levels[height][0].height = static_cast<uint8_t>(height);
    levels[height][0].first_child_slots.back() = 1;
  }
  int depth = 0;
  for (BinaryNode* node = levels.back().data(); !node->is_leaf(); ++depth)
    node = wide_children(*node, depth).nodes[0];
  EXPECT_EQ(depth, kMaxBvhDepth);
}

TEST(Bvh, IsAsGoodAtAnyScale) {
  const TriangleSoup soup = TriangleSoup::scattered(2000, 0.05, 3);
  const double area = CheckedBvh({soup}).area;
  for (const double scale : {1e-12, 1e12}) {
    const CheckedBvh scaled({soup.transformed(Transform::scaling(Vec3d::all(scale)))});
    EXPECT_NEAR(scaled.area / square(scale), area, 0.02 * area);
  }
}

TEST(Bvh, KeepsAHugeGroundApartFromWhatStandsOnIt) {
  TriangleSoup soup = TriangleSoup::scattered(2000, 0.05, 4);
  soup.add({-100, 0, -100}, {100, 0, 100}, {100, 0, -100});
  soup.add({-100, 0, -100}, {-100, 0, 100}, {100, 0, 100});
  EXPECT_LT(CheckedBvh({soup}).area, 1.05 * 200 * 200);
}

TEST(Bvh, OrdersChildrenFromFarToNear) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<BvhItem> items;
    for (uint32_t i = 0; i < kBvhWidth; ++i) {
      Vec3f center;
      center[axis] = static_cast<float>(i * 3 % kBvhWidth);
      items.push_back(item_at(center, i));
    }
    const CheckedBvh bvh({}, items);
    const BvhNode& root = bvh.geometry.node(bvh.geometry.root);
    for (int octant = 0; octant < 8; ++octant) {
      for (int rank = 0; rank < kBvhWidth; ++rank) {
        const float place = child_box(root, root.order[octant] >> 4 * rank & 7).center()[axis];
        EXPECT_NEAR(place, (octant >> axis & 1) != 0 ? rank : kBvhWidth - 1 - rank, 1e-3);
      }
    }
  }
}

TEST(Bvh, IsLeanAndTheSameWhateverTheThreads) {
  constexpr int kTriangles = 150'000;
  const TriangleSoup soup = TriangleSoup::scattered(kTriangles, 0.01, 5);
  const CheckedBvh bvh({soup});
  EXPECT_LT(bvh.block.size(), 90U * kTriangles);
  for (const int threads : {1, 5}) {
    LargeBlock block;
    const BvhTriangles mesh = soup.as_part(0);
    with_threads(threads, [&] { build_bvh({&mesh, 1}, {}, block); });
    ASSERT_EQ(block.size(), bvh.block.size());
    EXPECT_EQ(std::memcmp(block.data(), bvh.block.data(), block.size()), 0);
  }
}

TEST(Bvh, SpatialSplitsGoByTheRaysAndNotByTheThreads) {
  const TriangleSoup soup = TriangleSoup::scattered(10'000, 0.3, 5);
  const auto bytes = [mesh = soup.as_part(0)](double rays, int threads) {
    LargeBlock block;
    with_threads(threads, [&] { build_bvh({&mesh, 1}, {}, block, {}, rays); });
    return std::vector(block.data(), block.data() + block.size());
  };
  const std::vector<std::byte> split = bytes(1e7, 1);
  EXPECT_TRUE(split == bytes(1e7, 5));
  EXPECT_GT(split.size(), bytes(0, 1).size());
  EXPECT_TRUE(bytes(1e3, 1) == bytes(0, 1));
}

}  // namespace
}  // namespace raywright
