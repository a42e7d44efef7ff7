#include "scene/triangulation.h"

#include <gtest/gtest.h>

#include "math/random.h"
#include "support/meshes.h"

namespace raywright {
namespace {

using namespace shapes;

Mesh polygon(const std::vector<Vec3d>& outline) {
  Mesh mesh;
  add_face(mesh, outline);
  return mesh;
}

/// Signed areas add up to the outline's however it is split, but unsigned ones only if no triangle strays.
void expect_covered_once(const std::vector<Vec3d>& outline, const Transform& turn = {}) {
  double expected = 0;
  for (size_t i = 0; i < outline.size(); ++i)
    expected += cross(outline[i], outline[(i + 1) % outline.size()]).z / 2;
  const Mesh mesh = moved(polygon(outline), turn);
  const std::vector<Triangle> triangles = triangulate(mesh);
  ASSERT_EQ(triangles.size(), outline.size() - 2);
  double area = 0;
  double facing = 0;
  for (const Triangle& triangle : triangles) {
    area += length(area_vector(mesh, triangle));
    facing += dot(area_vector(mesh, triangle), turn.z);
  }
  EXPECT_NEAR(area, expected, 1e-9 * expected);
  EXPECT_NEAR(facing, expected, 1e-9 * expected);
}

void expect_covered_from_any_corner(std::vector<Vec3d> outline) {
  for (size_t start = 0; start < outline.size(); ++start) {
    SCOPED_TRACE(start);
    expect_covered_once(outline);
    expect_covered_once(outline, Transform::rotation({1, 0, 0}, 180));
    expect_covered_once(outline, Transform::euler_rotation({70, 20, 50}));
    std::ranges::rotate(outline, outline.begin() + 1);
  }
}

TEST(Triangulation, CoversConcavePolygons) {
  expect_covered_from_any_corner({{0, 0}, {2, 1}, {4, 0}, {2, 3}});
  expect_covered_from_any_corner({{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 2}, {0, 2}});
}

TEST(Triangulation, CoversPolygonsWithRepeatedCornersAndSpikes) {
  expect_covered_from_any_corner({{0, 0}, {3, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}});
  expect_covered_from_any_corner({{0, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}});
}

TEST(Triangulation, LeavesKeyholesOpen) {
  expect_covered_from_any_corner(
      {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}});
  expect_covered_from_any_corner({{0, 0},
                                  {7, 0},
                                  {7, 3},
                                  {6, 2},
                                  {6, 1},
                                  {4, 1},
                                  {4, 2},
                                  {6, 2},
                                  {7, 3},
                                  {0, 3},
                                  {0, 0},
                                  {1, 1},
                                  {1, 2},
                                  {3, 2},
                                  {3, 1},
                                  {1, 1}});
}

TEST(Triangulation, MakesNoEmptyTriangleFromCornersInLine) {
  const Mesh mesh = polygon({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}});
  for (const Triangle& triangle : triangulate(mesh)) EXPECT_GT(area_vector(mesh, triangle).z, 0);
}

TEST(Triangulation, CoversRandomStarsAndSkylines) {
  Random random(1);
  for (int corners = 4; corners < 100; ++corners) {
    std::vector<Vec3d> star = circle(corners);
    for (Vec3d& p : star) p *= random.between(0.1, 1);
    expect_covered_once(star, Transform::euler_rotation(Vec3d::all(random.between(0, 360))));

    std::vector<Vec3d> skyline{{0, 0}, {static_cast<double>(corners), 0}};
    for (int x = corners; x > 0; --x) {
      const double height = std::floor(random.between(1, 5));
      skyline.insert(skyline.end(), {{x - 0.0, height}, {x - 1.0, height}});
    }
    expect_covered_once(skyline);
  }
}

TEST(Triangulation, CoversAHugeGear) {
  std::vector<Vec3d> gear = circle(40000);
  for (size_t i = 0; i < gear.size(); i += 2) gear[i] *= 0.99;
  expect_covered_once(gear);
}

TEST(Triangulation, SplitsWarpedPolygonsAsSeenFromTheFront) {
  const Mesh mesh = polygon({{0, 0, 0.2}, {3, 0, 0}, {3, 1, 0.3}, {1, 1, -0.2}, {1, 2, 0}, {0, 2, 0.1}});
  for (const Triangle& triangle : triangulate(mesh)) EXPECT_GT(area_vector(mesh, triangle).z, 0);
}

TEST(Triangulation, UsesEveryCornerOfATangle) {
  Random random(2);
  std::vector<Vec3d> tangle(200);
  for (Vec3d& p : tangle) p = {random.next_double(), random.next_double(), random.next_double()};
  for (const std::vector<Vec3d>& outline : {tangle, std::vector<Vec3d>(7)}) {
    std::vector<int> uses(outline.size());
    for (const auto [a, b, c] : triangulate(polygon(outline))) {
      EXPECT_TRUE(a != b && b != c && c != a);
      for (const uint32_t corner : {a, b, c}) ++uses.at(corner);
    }
    EXPECT_GT(std::ranges::min(uses), 0);
  }
}

}  // namespace
}  // namespace raywright
