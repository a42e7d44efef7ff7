#include "scene/statistics.h"

#include <gtest/gtest.h>

#include "support/meshes.h"

namespace raywright {
namespace {

using namespace shapes;

Statistics figures(const Mesh& mesh, const std::vector<Transform>& places = {Transform{}}) {
  const auto shared = std::make_shared<const Mesh>(mesh);
  Node root;
  for (const Transform& place : places) {
    root.children.push_back(std::make_shared<const Node>(Node{.transform = place, .shape = shared}));
  }
  return statistics({.root = std::make_shared<const Node>(root)});
}

double volume(const Mesh& mesh) {
  return figures(mesh).volume.value_or(-1);
}

Mesh ell() {
  return prism({{3, 0}, {3, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}, 2);
}

TEST(Statistics, MeasuresASolidWhateverItsWinding) {
  for (const Mesh& mesh : {ell(), flipped(ell()), flipped(ell(), 2), flipped(ell(), 3)}) {
    const Statistics found = figures(mesh);
    EXPECT_EQ(found.triangles, 20);
    EXPECT_EQ(found.bounds.size(), (Vec3d{3, 2, 2}));
    EXPECT_DOUBLE_EQ(found.area, 28);
    EXPECT_TRUE(found.closed);
    EXPECT_DOUBLE_EQ(found.volume.value_or(-1), 8);
  }
}

TEST(Statistics, IsPreciseFarFromTheOriginAndAtAnyScale) {
  EXPECT_DOUBLE_EQ(volume(moved(ell(), Transform::translation({1e12, -2e12, 5e11})) + ell()), 16);
  EXPECT_NEAR(volume(moved(ell(), Transform::scaling(Vec3d::all(1e-20)))) * 1e60, 8, 1e-12);
}

TEST(Statistics, JoinsZeroWithMinusZero) {
  Mesh mesh = cube({}, 1);
  mesh.positions[0] = -mesh.positions[0];
  EXPECT_TRUE(figures(mesh).closed);
}

TEST(Statistics, IgnoresPositionsThatNoFaceUses) {
  Mesh mesh = cube({}, 1);
  mesh.positions.push_back({9, 9, 9});
  EXPECT_EQ(figures(mesh).bounds.upper, Vec3d::all(1));
}

TEST(Statistics, CountsEachInstanceUnderItsTransform) {
  const Transform mirror = Transform::scaling({-2, 3, 4});
  const Transform shear{.y = {1, 1, 0}, .origin = {10, 0, 0}};
  const Transform turn = Transform::euler_rotation({10, 20, 30}) * Transform::scaling(Vec3d::all(2));
  const Statistics found = figures(cube({}, 1), {mirror, shear, turn});
  EXPECT_EQ(found.triangles, 36);
  EXPECT_NEAR(found.area, 52 + (4 + 2 * std::numbers::sqrt2) + 24, 1e-12);
  EXPECT_NEAR(found.volume.value_or(-1), 24 + 1 + 8, 1e-12);
  EXPECT_EQ(found.bounds.lower.x, -2);
  EXPECT_EQ(found.bounds.upper.x, 12);
}

TEST(Statistics, BoundsATurnedMeshTightly) {
  EXPECT_NEAR(figures(prism(circle(8), 1), {Transform::rotation({0, 0, 1}, 45)}).bounds.upper.x, 1, 1e-12);
}

TEST(Statistics, AnOpenMeshHasNoVolume) {
  Mesh mesh = cube({}, 1);
  mesh.face_starts.pop_back();
  mesh.corners.resize(mesh.face_starts.back());
  const Statistics found = figures(mesh + cube({5, 0, 0}, 1));
  EXPECT_EQ(found.open_edges, 4);
  EXPECT_FALSE(found.closed);
  EXPECT_FALSE(found.volume);
}

TEST(Statistics, TakesCavitiesAway) {
  const Mesh outer = cube({}, 5);
  const Mesh inner = cube({1, 1, 1}, 3);
  EXPECT_DOUBLE_EQ(volume(outer + flipped(inner)), 98);
  EXPECT_DOUBLE_EQ(volume(inner + flipped(outer)), 98);
  EXPECT_DOUBLE_EQ(volume(flipped(outer + inner, 2)), 98);
  EXPECT_DOUBLE_EQ(volume(flipped(cube({2, 2, 2}, 1) + outer + inner, 2)), 99);
}

TEST(Statistics, TrustsAFileThatWindsAPartInsideAnotherAlike) {
  const Mesh both = cube({}, 5) + cube({1, 1, 1}, 3);
  EXPECT_DOUBLE_EQ(volume(both), 152);
  EXPECT_DOUBLE_EQ(volume(flipped(both)), 152);
}

TEST(Statistics, AShellThatIsOnlyInAnothersBoxIsNoCavity) {
  EXPECT_DOUBLE_EQ(volume(ell() + flipped(cube({2, 1.25, 1}, 0.5))), 8.125);
  EXPECT_DOUBLE_EQ(volume(ell() + flipped(cube({2, 0.75, 1}, 0.5))), 8.125);
}

TEST(Statistics, FindsThousandsOfCavities) {
  Mesh mesh = cube({}, 31);
  for (int x = 1; x < 31; x += 2) {
    for (int y = 1; y < 31; y += 2) {
      for (int z = 1; z < 31; z += 2) mesh = std::move(mesh) + cube({1.0 * x, 1.0 * y, 1.0 * z}, 1);
    }
  }
  EXPECT_NEAR(volume(flipped(mesh, 2)), 31 * 31 * 31 - 15 * 15 * 15, 1e-6);
}

TEST(Statistics, SolidsThatShareAnEdgeAreClosed) {
  const Mesh both = cube({}, 1) + cube({1, 1, 0}, 1);
  EXPECT_EQ(figures(both).non_manifold_edges, 1);
  for (const Mesh& mesh : {both, flipped(both, 2), cube({}, 1) + flipped(cube({1, 1, 0}, 1))}) {
    EXPECT_DOUBLE_EQ(volume(mesh), 2);
  }
}

TEST(Statistics, SolidsThatShareAWallAreClosed) {
  // The turns change how the walls are split, so that some pairs of them match and some do not.
  for (const Vec3d turn : {Vec3d{}, Vec3d{90, 0, 0}, Vec3d{0, 90, 0}}) {
    Mesh block;
    for (int i = 0; i < 8; ++i) {
      const Transform place = Transform::translation(Bounds3d{{}, {2, 2, 2}}.corner(i));
      block = block + moved(cube({-1, -1, -1}, 2), place * Transform::euler_rotation(turn * (1.0 * i)));
      EXPECT_NEAR(volume(block), 8 * (i + 1), 1e-12) << i;
      EXPECT_NEAR(volume(flipped(block)), 8 * (i + 1), 1e-12) << i;
    }
  }
}

TEST(Statistics, CopiesAndCollapsedTrianglesChangeNothing) {
  Mesh mesh = cube({}, 2);
  add_face(mesh, face_points(mesh, 0));
  add_face(mesh, {{0, 0, 0}, {2, 0, 0}, {2, 0, 0}});
  EXPECT_DOUBLE_EQ(volume(mesh), 8);
  EXPECT_DOUBLE_EQ(volume(cube({}, 2) + flipped(cube({}, 2))), 8);
}

TEST(Statistics, AFinLeavesAMeshOpen) {
  Mesh mesh = cube({}, 1);
  add_face(mesh, {{0, 0, 0}, {1, 0, 0}, {0, -1, -1}});
  const Statistics found = figures(mesh);
  EXPECT_EQ(found.open_edges, 2);
  EXPECT_EQ(found.non_manifold_edges, 1);
  EXPECT_FALSE(found.closed);
}

}  // namespace
}  // namespace raywright
