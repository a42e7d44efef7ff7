#include "scene/shatter/shatter.h"

#include <gmock/gmock.h>

#include "query/measure.h"
#include "scene/extent.h"
#include "scene/statistics.h"
#include "support/error_message.h"
#include "support/meshes.h"
#include "support/shapes.h"

namespace raywright {
namespace {

using namespace shapes;

NodePtr node_of(Mesh mesh, const Transform& transform = {}) {
  return place(std::make_shared<const Mesh>(std::move(mesh)), {}, transform);
}

TEST(Shatter, FragmentsAreClosedAndAddUpToTheWhole) {
  const Mesh tube = lathe({{1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 0}}, 24);
  const Mesh hollow = cube({0, 0, 0}, 4) + flipped(cube({0.5, 0.5, 1}, 1)) + flipped(cube({2, 2, 1}, 1.5));
  const Mesh comb = prism({{0, 0, 0},
                           {5, 0, 0},
                           {5, 3, 0},
                           {4, 3, 0},
                           {4, 1, 0},
                           {3, 1, 0},
                           {3, 3, 0},
                           {2, 3, 0},
                           {2, 1, 0},
                           {0, 1, 0}},
                          1);
  const Transform mirrored = Transform::euler_rotation({10, 20, 30}) * Transform::scaling({1, -2, 1});
  for (const NodePtr& whole :
       {node_of(sphere(12)), node_of(tube), node_of(hollow), node_of(comb, mirrored)}) {
    const double expected = *statistics({.root = whole}).volume;
    for (uint32_t seed = 0; seed < 6; ++seed) {
      const int count = 2 + 6 * static_cast<int>(seed);
      const std::vector<Shard> shards = voronoi_fragments(whole, count, seed, nullptr);
      ASSERT_EQ(shards.size(), count);
      double volume = 0, area = 0;
      for (const Shard& shard : shards) {
        const Statistics facts = statistics({.root = shard.node});
        ASSERT_EQ(facts.open_edges + facts.non_manifold_edges, 0) << expected << ", seed " << seed;
        volume += *facts.volume;
        area += facts.area;
      }
      EXPECT_NEAR(volume / expected, 1, 1e-9) << seed;
      EXPECT_GT(area, statistics({.root = whole}).area);
    }
  }
}

TEST(Shatter, ACutThroughATubeLeavesItsHoleOpen) {
  // However two cells part a long tube across, the new faces are rings: far smaller than its full section.
  const NodePtr tube = node_of(lathe({{0.95, 0}, {1, 0}, {1, 60}, {0.95, 60}, {0.95, 0}}, 32));
  double area = -statistics({.root = tube}).area;
  for (const Shard& shard : voronoi_fragments(tube, 2, 1, nullptr))
    area += statistics({.root = shard.node}).area;
  const double ring = 16 * std::sin(radians(360.0 / 32)) * (1 - square(0.95));
  EXPECT_GE(area, 2 * ring);
  EXPECT_LT(area, 2.5 * ring);
}

TEST(Shatter, AnExactSolidStaysExact) {
  const std::vector<Shard> shards = voronoi_fragments(place(Sphere{}), 5, 0, nullptr);
  const auto [volume, error, center, open_shapes] = measure(
      {.root = group_of(fling(shards, {.spread = 9, .spin = 90}))}, [](const std::string&) {}, 5e-3, 0);
  EXPECT_NEAR(volume, 4 * std::numbers::pi / 3, 4 * error);
}

TEST(Shatter, PartsAreShellsWithTheirCavitiesAndLandOnTheFloor) {
  const std::vector<Shard> parts =
      own_parts(node_of(cube({0, 0, 0}, 3) + flipped(cube({1, 1, 1}, 1)) + cube({5, 0, 0}, 1)));
  ASSERT_EQ(parts.size(), 2);
  EXPECT_DOUBLE_EQ(*statistics({.root = parts[0].node}).volume, 26);
  EXPECT_EQ(Outline(fling(parts, {.spread = 1})[1]).bounds().center(), (Vec3d{11, 1, 1}));
  for (const NodePtr& part : fling(parts, {.spin = 40, .drop = 10, .floor = -1}))
    EXPECT_NEAR(Outline(part).bounds().lower.y, -1, 1e-12);
}

TEST(Fragments, TooManyAreCountedAndRefusedBeforeAnyIsMade) {
  // 2^19 copies, which could not be held at once.
  NodePtr pile = std::make_shared<Node>(Node{.shape = std::make_shared<const Mesh>(shapes::sphere(32))});
  for (int i = 0; i < 19; ++i) pile = group_of({pile, pile});
  EXPECT_THAT(error_message([&] { voronoi_fragments(pile, 2, 0, nullptr); }),
              testing::HasSubstr("limit of 20 million triangles"));
  for (int i = 0; i < 40; ++i) pile = group_of({pile, pile});
  EXPECT_THAT(error_message([&] { own_parts(pile); }), testing::HasSubstr("limit of a million shapes"));
}

}  // namespace
}  // namespace raywright
