// Framing a model that has something far away in its file, and rendering beside something vast.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "query/measure.h"
#include "scene/statistics.h"
#include "studio/sequence.h"
#include "support/rendering.h"

namespace raywright {
namespace {

using testing::HasSubstr;
using testing::Optional;

/// Cubes, each from a corner and of a size, and then loose triangles, all in one mesh.
Scene one_mesh(std::initializer_list<std::pair<Vec3d, double>> cubes,
               std::initializer_list<Vec3d> loose = {}) {
  Mesh mesh;
  for (const auto& [corner, size] : cubes) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (int i = 0; i < 8; ++i)
      mesh.positions.push_back(Bounds3d{corner, corner + Vec3d::all(size)}.corner(i));
    for (const uint32_t i : {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                             2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5})
      mesh.corners.push_back(first + i);
  }
  for (const Vec3d point : loose) {
    mesh.corners.push_back(static_cast<uint32_t>(mesh.positions.size()));
    mesh.positions.push_back(point);
  }
  return {.root = std::make_shared<Node>(Node{.shape = std::make_shared<const Mesh>(std::move(mesh))})};
}

constexpr std::pair<Vec3d, double> kModelCube{{800, 20, -600}, 10};

TEST(Strays, TakeNoPartInFramingTurningOrExploding) {
  const Scene alone = one_mesh({kModelCube});
  Scene as_parts = one_mesh({{{0, 0, 0}, 0.3}});
  as_parts.root = std::make_shared<Node>(Node{.children = {as_parts.root, alone.root}});
  for (const Scene& littered :
       {one_mesh({{{0, 0, 0}, 0.3}, kModelCube}), as_parts,
        one_mesh({kModelCube}, {{900, 0, -600}, {908, 0, -600}, {900, 8, -600}}),
        one_mesh({kModelCube}, {{0, 0, 0}, {90, 0, 0}, {0, 90, 0}}),
        one_mesh({kModelCube}, {{800, 20, -600}, {800, 30, -600}, {0, 0, 0}}),
        one_mesh({kModelCube}, {{0, 0, 0}, {20, 0, 0}, {0, 20, 0}, {0, 0, 99}, {20, 0, 99}, {0, 20, 99}}),
        one_mesh({kModelCube, {{0, -1e9, 0}, 1}, {{0, 0, 0}, 1}})}) {
    for (const MotionOptions& motion :
         {MotionOptions{}, MotionOptions{.turns = true}, MotionOptions{.explodes = true, .pieces = 3}}) {
      Sequence expected(alone, {}, motion, 1, motion.turns), sequence(littered, {}, motion, 1, motion.turns);
      EXPECT_LT(length(sequence.frame(0).camera->from - expected.frame(0).camera->from), 1e-6);
      EXPECT_THAT(sequence.framing_warning({640, 480}), Optional(HasSubstr("stray")));
      EXPECT_EQ(expected.framing_warning({640, 480}), std::nullopt);
    }
  }
}

TEST(Strays, AreNotRealPartsHoweverFarOrFew) {
  for (const Scene& scene :
       {one_mesh({kModelCube, {{1000, 20, -600}, 3}}), one_mesh({kModelCube, {{0, 0, 0}, 10}})})
    EXPECT_EQ(split_off_strays(scene.root).model, scene.root);
  Sequence sparse(one_mesh({{{0, 0, 0}, 1}, {{3000, 0, 0}, 1}}), {}, {}, 1, false);
  sparse.frame(0);
  EXPECT_THAT(sparse.framing_warning({640, 480}), Optional(HasSubstr("far apart")));
  Sequence small(one_mesh({{{0, 0, 0}, 1}, {{150, 0, 0}, 1}}), {}, {}, 1, false);
  small.frame(0);
  EXPECT_EQ(small.framing_warning({640, 480}), std::nullopt);
  EXPECT_THAT(small.framing_warning({96, 96}), Optional(HasSubstr("far apart")));
}

TEST(Strays, AFacetOfZerosHasNoPlaceInTheBounds) {
  const Scene scene = one_mesh({{{1, 1, 1}, 10}}, {{}, {}, {}});
  const Bounds3d cube{{1, 1, 1}, {11, 11, 11}};
  EXPECT_EQ(statistics(scene).bounds, cube);
  EXPECT_EQ(Outline(scene.root).bounds(), cube);
}

TEST(FarApart, PartsAreMeasuredWithTheirCavities) {
  const auto measured = [](const Scene& scene) {
    return measure(
        scene, [](const std::string&) {}, 1e-3);
  };
  for (const double gap : {3e3, 1e9}) {
    const Measurement cubes = measured(one_mesh({{{0, 0, 0}, 1}, {Vec3d::all(gap), 2}}));
    EXPECT_NEAR(cubes.volume, 9, 0.03);
    EXPECT_NEAR(cubes.center_of_mass.x, (0.5 + 8 * (gap + 1)) / 9, 0.003 * gap);
  }
  EXPECT_NEAR(measured(lua_scene(R"(rw.difference{ rw.union{ rw.box{ min = {0,0,0}, max = {2,2,2} },
    rw.box{ min = {0,0,0}, max = {1,1,1}, translate = {3e3,3e3,3e3} } }, rw.box{ min = {0.5,0.5,0.5}, max = {1.5,1.5,1.5} } })"))
                  .volume,
              8, 0.03);
  const Measurement nothing = measured(lua_scene("rw.difference{ rw.sphere{}, rw.sphere{ radius = 2 } }"));
  EXPECT_EQ(nothing.volume, 0);
  EXPECT_GT(nothing.standard_error, 0);
}

TEST(FarApart, AMeshWithAHoleIsNotLeftOutOfAVolume) {
  const std::string corners =
      "rw.sphere{}, rw.mesh{ vertices = { {5,0,0}, {6,0,0}, {5,1,0}, {5,0,1} }, faces = ";
  const WarningSink quiet = [](const std::string&) {};
  EXPECT_EQ(measure(lua_scene(corners + "{ {1,2,3} } }"), quiet, 0.01).open_shapes, 1);
  EXPECT_THROW(measure(lua_scene(corners + "{ {1,2,3}, {1,4,2}, {1,3,4} } }"), quiet, 0.01), Error);
}

/// The share of the pixels that are far from what a floor of an ordinary size gives. `floor` is of size s.
double wrong_on_vast(const std::string& floor, MethodKind method, int samples) {
  const auto picture = [&](double size) {
    Sequence still(
        lua_scene(fmt::format(
            "rw.camera{{ from = {{0, 6, 8}}, to = {{0, 0.5, 0}} }}, rw.sphere{{ center = {{0, 1, 0}} }},"
            "rw.sun{{ direction = {{1, -1, -0.3}}, irradiance = 3 }}, (function(s) return {} end)({})",
            floor, size)),
        {}, {}, 1, false);
    return render_scene(still.frame(0),
                        {.size = {24, 24}, .method = method, .samples = samples, .raw = true});
  };
  const Picture small = picture(50), vast = picture(1e9);
  double wrong = 0;
  for (size_t i = 0; i < small.subject.pixels.size(); ++i)
    wrong += std::abs(small.subject.pixels[i].color.x - vast.subject.pixels[i].color.x) > 0.2F ? 1 : 0;
  return wrong / static_cast<double>(small.subject.pixels.size());
}

TEST(VastFloor, HasTheShadowsOfASmallOne) {
  const std::string tilted =
      "rw.mesh{ vertices = { {-s,0,s}, {s,0,s}, {s,0,-s}, {-s,0,-s} }, faces = { {1,2,3,4} }, rotate = "
      "{3,20,5} }";
  for (const std::string& floor :
       {std::string("rw.quad{ corner = {-s,0,s}, u = {2*s,0,0}, v = {0,0,-2*s} }"),
        std::string("rw.quad{ corner = {-20,0,20}, u = {2*s,0,0}, v = {0,0,-2*s} }"),
        std::string(
            "rw.mesh{ vertices = { {-s,0,s}, {s,0,s}, {0,0,-s} }, faces = { {1,2,3} }, rotate = {4,0,2} }"),
        tilted})
    EXPECT_EQ(wrong_on_vast(floor, MethodKind::kWhitted, 1), 0) << floor;
  EXPECT_EQ(wrong_on_vast(tilted, MethodKind::kPath, 4), 0);
  EXPECT_LT(wrong_on_vast(tilted, MethodKind::kLight, 1024), 0.01);
}

}  // namespace
}  // namespace raywright
