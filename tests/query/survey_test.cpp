// Outlines and volumes of many solids.
#include <gtest/gtest.h>

#include "query/measure.h"
#include "query/surface_sampler.h"
#include "scene/clusters.h"
#include "support/meshes.h"
#include "support/rendering.h"

namespace raywright {
namespace {

TEST(OutlineOfManySolids, TakesTheEffortOfAFewAndIsStillTight) {
  // Cones that are cut from taller ones, so that their boxes say nothing of their tips.
  const Scene scene = lua_scene(R"((function() local all = {} for i = 0, 399 do
      all[i + 1] = rw.difference{rw.cone{from = {0,-1,0}, to = {0,0.5,0}, radius = 0.5},
        rw.box{min = {-1,-2,-1}, max = {1,0,1}}, translate = {i % 20, 0, i // 20}} end return all end)())");
  double effort = 0;
  SurfaceSampler sampler;
  const Bounds3d box = Outline(scene.root, [&](const Shape& shape, Outline::Sampling sampling) {
                         effort += sampling.share;
                         return sampler(shape, sampling);
                       }).bounds();
  EXPECT_LE(effort, 4.001);
  EXPECT_NEAR(box.lower.y, 0, 1e-6);
  EXPECT_NEAR(box.upper.y, 0.5, 0.01);
  EXPECT_NEAR(box.lower.x, -1.0 / 6, 0.01);
  EXPECT_NEAR(box.upper.z, 19 + 1.0 / 6, 0.01);
}

double volume_of_mesh(const Mesh& mesh) {
  return measure({.root = std::make_shared<Node>(Node{.shape = std::make_shared<const Mesh>(mesh)})}, {},
                 1e-3)
      .volume;
}

TEST(MeasuringParts, ThatCoincideCountsThemOnce) {
  using namespace shapes;
  Mesh copies, shifted;
  for (int i = 0; i < 40; ++i) {
    copies = copies + cube({}, 1);
    shifted = shifted + cube({i * 0.01, 0, 0}, 1);
  }
  const std::vector<MeshPtr> one = solids_of(std::make_shared<const Mesh>(copies));
  ASSERT_EQ(one.size(), 1U);
  EXPECT_EQ(one[0]->triangle_count(), 12U);
  EXPECT_EQ(solids_of(std::make_shared<const Mesh>(shifted)).size(), 40U);
  EXPECT_NEAR(volume_of_mesh(copies), 1, 0.004);
  EXPECT_NEAR(volume_of_mesh(shifted), 1.39, 0.006);
}

TEST(MeasuringParts, SpendsNothingOnTheSpaceBetweenThemEvenInCsg) {
  using namespace shapes;
  const auto solid_of = [](Mesh mesh) {
    return std::make_shared<const Node>(Node{.shape = std::make_shared<const Mesh>(std::move(mesh))});
  };
  const NodePtr pair = solid_of(cube({}, 1) + cube({1000, 1000, 1000}, 1)),
                most = solid_of(cube({0.25, -1, -1}, 2000));
  for (const auto& [csg, volume] : {std::pair(Csg{Csg::Operation::kDifference, {pair, most}}, 0.25),
                                    std::pair(Csg{Csg::Operation::kIntersection, {most, pair}}, 1.75)}) {
    const Measurement found =
        measure({.root = std::make_shared<Node>(Node{.shape = std::make_shared<const Csg>(csg)})}, {}, 1e-3);
    EXPECT_NEAR(found.volume / volume, 1, 0.004);
    EXPECT_LT(found.standard_error / volume, 1e-3);
  }
}

TEST(MeasuringParts, KeepsCavitiesAndIgnoresSharedWalls) {
  using namespace shapes;
  const auto hollow = [](double x) { return cube({x, 0, 0}, 3) + flipped(cube({x + 1, 1, 1}, 1)); };
  EXPECT_NEAR(volume_of_mesh(hollow(0) + hollow(0)), 26, 0.1);
  EXPECT_NEAR(volume_of_mesh(hollow(0) + hollow(0.25)), 3.25 * 9 - 0.75, 0.1);
  EXPECT_NEAR(volume_of_mesh(cube({}, 1) + cube({1, 0, 0}, 1)), 2, 0.008);
}

}  // namespace
}  // namespace raywright
