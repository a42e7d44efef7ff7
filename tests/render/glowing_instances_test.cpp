#include <fmt/format.h>

#include "compile/compile.h"
#include "support/brightness.h"

namespace raywright {
namespace {

/// Each lamp is named `lamp`, and fits in the unit ball.
const std::string kTwelveSidedLamp = R"(rw.mesh{smooth = 0,
  vertices = {{0,0.9,0}, {0,-0.5,0}, {0.8,0,0}, {0.4,0,0.7}, {-0.4,0,0.7}, {-0.8,0,0}, {-0.4,0,-0.7}, {0.4,0,-0.7}},
  faces = {{1,4,3}, {1,5,4}, {1,6,5}, {1,7,6}, {1,8,7}, {1,3,8}, {2,3,4}, {2,4,5}, {2,5,6}, {2,6,7}, {2,7,8}, {2,8,3}}})";
const std::string kLampOfShapes = R"(rw.group{rw.sphere{center = {0.4,0,0}, radius = 0.4},
  rw.box{min = {-0.7,-0.2,-0.3}, max = {-0.2,0.3,0.3}}, rw.quad{corner = {-0.4,-0.5,0}, u = {0.8,0,0}, v = {0,0,0.6}},
  rw.disk{center = {0,-0.4,-0.4}, normal = {0,-1,0}, radius = 0.3, material = rw.diffuse{color = 0, emission = 9, two_sided = true}},
  rw.sphere{center = {0,0.6,0}, radius = 0.2, material = rw.diffuse{color = 0}}})";

/// Over a floor: turned, stretched and mirrored, and each as bright as its entry in `glows`.
std::string three_lamps(const std::string& lamp, bool is_shared, const std::string& glows = "{a, a, a}") {
  return fmt::format(R"(camera = rw.camera{{from = {{0,0.3,0}}, to = {{0,0,0}}, up = {{0,0,-1}}, height = 4}},
    rw.disk{{radius = 3, material = rw.diffuse{{color = 0.5}}}},
    (function()
      local function make() return {} end
      local one, a, b = make(), rw.diffuse{{color = 0, emission = 2}}, rw.diffuse{{color = 0, emission = {{9,5,1}}}}
      local lamp, glows = {} and function() return one end or make, {}
      return {{rw.group{{lamp(), material = glows[1], scale = 0.5, rotate = {{30,20,10}}, translate = {{-1.5,1,0}}}},
              rw.group{{lamp(), material = glows[2], scale = {{1.2,0.3,0.6}}, rotate = {{0,0,25}}, translate = {{1,1.4,0}}}},
              rw.group{{lamp(), material = glows[3], scale = {{-1,1,1}}, translate = {{0,2,-1.5}}}}}}
    end)())",
                     lamp, is_shared, glows);
}

TEST(GlowingInstances, AreStoredOnce) {
  for (const auto& [lamp, glows, emitters] :
       {std::tuple(kTwelveSidedLamp, "{a, b, a}", 12U), std::tuple(kLampOfShapes, "{a, a, a}", 4U)}) {
    const CompiledWorld compiled = compile(lua_scene(three_lamps(lamp, true, glows)));
    EXPECT_EQ(compiled.world.geometry.instances.size(), 3U);
    EXPECT_EQ(compiled.world.emitters.emitters.size(), 3U);
    EXPECT_EQ(compiled.world.instanced_emitters.emitters.size(), emitters);
  }
}

TEST(GlowingInstances, GiveTheLightThatCopiesDo) {
  for (const std::string& lamp : {kTwelveSidedLamp, kLampOfShapes}) {
    const std::string copies = three_lamps(lamp, false, "{a, b, a}");
    ASSERT_TRUE(compile(lua_scene(copies)).world.geometry.instances.empty());
    const double reference = brightness(copies, MethodKind::kPath, 1, 1024).mean();
    for (const MethodKind method : {MethodKind::kPath, MethodKind::kLight, MethodKind::kPhoton}) {
      EXPECT_TRUE(agrees(brightness(three_lamps(lamp, true, "{a, b, a}"), method, 1, 256), reference, 0.002))
          << static_cast<int>(method) << lamp;
    }
  }
}

TEST(GlowingInstances, AFurnaceShowsOne) {
  const std::string rooms = R"(camera = rw.camera{from = {0,0,0.1}, to = {0,0,-1}, fov = 90}, (function()
    local room = rw.group{)" +
                            kTwelveSidedLamp +
                            R"(, material = rw.diffuse{color = 0.5, emission = 0.5, two_sided = true}}
    return {rw.group{room, scale = {3,-2,1}, rotate = {40,10,0}}, rw.group{room, translate = {9,0,0}}} end)())";
  EXPECT_TRUE(agrees(brightness(rooms, MethodKind::kPath, 32), 1));
}

}  // namespace
}  // namespace raywright
