// Sections, finishes and exploded views, against closed forms.
#include "studio/model_edits.h"

#include <gtest/gtest.h>

#include <numbers>

#include "base/words.h"
#include "compile/tessellate.h"
#include "query/line_probe.h"
#include "scene/brep/refiner.h"
#include "scene/shape_nodes.h"
#include "scene/statistics.h"
#include "support/rendering.h"

namespace raywright {
namespace {

Scene cut(Scene scene, Vec3d normal, std::optional<double> place) {
  const Mesher mesher = [](const Shape& shape) { return Tessellator({}).mesh_of({&shape}); };
  scene.root =
      ModelEditor(scene, {.edits = {.section = Section{normal, place}}, .mesher = mesher}).edited(scene.root);
  return scene;
}

double volume_of(const Scene& scene) {
  return statistics({.root = tessellate(scene.root, {.share = 1e-3})}).volume.value();
}

TEST(Patterns, MatchWholeNamesInEitherCase) {
  for (const char* pattern : {"gehäuse [1]", "GEH?USE*", "*", "*e*e*]", "g**]", "???????????"})
    EXPECT_TRUE(matches_pattern("Gehäuse [1]", pattern)) << pattern;
  for (const char* pattern : {"", "gehäuse", "geh??use*", "*e*e*e*", "gehäuse 1", "*]?"})
    EXPECT_FALSE(matches_pattern("Gehäuse [1]", pattern)) << pattern;
}

TEST(Section, LeavesAClosedCapOfABallWhereverItIsPlaced) {
  const Scene ball =
      lua_scene("rw.group{ rw.sphere{}, rotate = {20, 30, 40}, scale = {-2, 2, 2}, translate = {5, 0, 0} }");
  const auto cap = [](double height) { return std::numbers::pi * square(height) * (2 - height / 3); };
  for (const Scene& scene : {ball, Scene{.root = tessellate(ball.root, {.share = 1e-3})}}) {
    EXPECT_NEAR(volume_of(cut(scene, {1, 0, 0}, 4)), cap(1), 0.01 * cap(1));
    EXPECT_NEAR(volume_of(cut(scene, {-1, 0, 0}, 4)), cap(3), 0.01 * cap(3));
    EXPECT_NEAR(volume_of(cut(scene, {0, 1, 0}, {})), cap(2), 0.01 * cap(2));
  }
}

TEST(Section, LeavesWhatIsOpenOpen) {
  const Statistics half = statistics(cut(lua_scene("rw.disk{ radius = 2 }"), {1, 0, 0}, {}));
  EXPECT_NEAR(half.area, 2 * std::numbers::pi, 0.02);
  EXPECT_FALSE(half.closed);
}

TEST(Section, OfABrepOutlastsItsRefining) {
  const Scene half = cut(load_scene(RAYWRIGHT_SOURCE_DIR "/examples/bearing.step"), {0, 0, 1}, {});
  const Statistics coarse = statistics(half), fine = statistics(brep::refined_for_measuring(half));
  EXPECT_GT(fine.triangles, 2 * coarse.triangles);
  EXPECT_NEAR(fine.bounds.upper.z, coarse.bounds.upper.z, 1e-9);
  EXPECT_EQ(fine.open_edges, 0);
}

TEST(Finish, SetsTheRoughnessAndSparesColoursMetalAndLamps) {
  const Material chalk{{.color = Color{0.1F, 0.2F, 0.3F}}}, lamp{{.emission = Color::all(1)}};
  const Material polished = refinished(chalk, {Finish::Kind::kGloss}, {});
  EXPECT_EQ(polished.color, chalk.color);
  EXPECT_LT(polished.bsdf_traits().roughness.value, 0.2);
  const Material brushed = refinished(preset_material({"steel"}, 1), {Finish::Kind::kSilk, 0.5F}, {});
  EXPECT_EQ(std::get<Pbr>(brushed.bsdf).base, (PbrBase{.roughness = 0.5F, .metallic = 1}));
  EXPECT_EQ(refinished(lamp, {Finish::Kind::kGloss}, {}).bsdf, lamp.bsdf);
}

TEST(Disassembly, PartsLeaveAlongTheirAxesAndNeverThroughEachOther) {
  // A pin through a washer and a block, across; a slanted pin in its top; and a lid over that.
  const Scene scene = lua_scene(R"(
    rw.difference{ rw.box{ min = {-3, 0, -3}, max = {3, 4, 3} },
      rw.cylinder{ from = {-4, 1, 0}, to = {4, 1, 0}, radius = 0.4 }, rw.cylinder{ from = {0, 2, 0}, to = {0, 6, 3}, radius = 0.3 } },
    rw.difference{ rw.cylinder{ from = {3, 1, 0}, to = {3.2, 1, 0}, radius = 0.9 }, rw.cylinder{ from = {2, 1, 0}, to = {4, 1, 0}, radius = 0.4 } },
    rw.union{ rw.cylinder{ from = {-1, 1, 0}, to = {3.3, 1, 0}, radius = 0.38 }, rw.cylinder{ from = {3.2, 1, 0}, to = {3.6, 1, 0}, radius = 0.7 } },
    rw.cylinder{ from = {0, 2.2, 0.15}, to = {0, 3.6, 1.2}, radius = 0.28 },
    rw.box{ min = {-2.5, 4, -2.5}, max = {2.5, 4.3, 2.5} })");
  const std::vector<Shard> parts = own_parts(tessellate(scene.root, {.share = 4e-3}));
  const Disassembly disassembly(parts, {0, 1, 0}, line_probe_for);
  const std::vector<NodePtr> apart = disassembly.at(1, 1);
  const auto way = [&](size_t part) { return apart[part]->transform.origin - apart[0]->transform.origin; };
  EXPECT_NEAR(normalize(way(1)).x, 1, 1e-6);
  EXPECT_NEAR(normalize(way(2)).x, 1, 1e-6);
  EXPECT_GT(way(2).x - 1, way(1).x + 3.2);
  EXPECT_NEAR(dot(normalize(way(3)), {0, 0.8, 0.6}), 1, 1e-3);
  EXPECT_NEAR(normalize(way(4)).y, 1, 1e-6);

  // The lid has gone before the pin under it moves.
  for (const double progress : {0.1, 0.2, 0.3, 0.5, 0.7}) {
    const std::vector<NodePtr> now = disassembly.at(progress, 1);
    BoundsCache boxes;
    EXPECT_TRUE(overlap(boxes.of(*now[3]), boxes.of(*now[4])).empty()) << progress;
    EXPECT_GE(boxes.of(*group_of(now)).lower.y, -1e-2);
  }
}

}  // namespace
}  // namespace raywright
