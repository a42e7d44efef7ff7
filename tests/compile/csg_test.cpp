#include "kernel/shapes/csg.h"

#include <gtest/gtest.h>

#include <numbers>

#include "compile/compile.h"
#include "query/measure.h"
#include "support/rendering.h"

namespace raywright {
namespace {

/// A bar from x = 0 to 256, to which `step` does something at each x in turn, out of order.
Scene bar_after(const std::string& step) {
  return lua_scene(R"((function()
    local bar = rw.box{min = {0,0,0}, max = {256,1,1}}
    for i = 0, 255 do
      local x = i * 37 % 256
      local hole = rw.cylinder{from = {x + 0.5,-1,0.5}, to = {x + 0.5,3,0.5}, radius = 0.25}
      local boss = rw.box{min = {x + 0.1,0.5,0.1}, max = {x + 0.9,2,0.9}}
      bar = )" + step +
                   " end return bar end)()");
}

/// How many boxes a line along y is tested against.
int boxes_tested_at(const CsgProgram& program, float x) {
  int count = 0;
  for (size_t next = 0; next < program.steps.size();) {
    const CsgStep& step = program.steps[next++];
    if (step.op != CsgStep::kSkipIfMissed) continue;
    ++count;
    if (x < step.box.lower.x || x > step.box.upper.x) next = step.index;
  }
  return count;
}

TEST(HolesCutOneByOne, ComeToABalancedTree) {
  constexpr double kBore = std::numbers::pi / 16;
  for (const auto& [step, volume] :
       {std::pair("rw.difference{bar, hole}", 1 - kBore),
        std::pair("rw.group{rw.difference{rw.group{bar}, hole}}", 1 - kBore),
        std::pair("rw.difference{rw.union{boss, bar}, hole}", 1.64 - 2 * kBore)}) {
    const Scene scene = bar_after(step);
    const CompiledWorld compiled = compile(scene);
    // Two trees of eight or nine levels, with two boxes to a level, and the path to the bar in one of them.
    EXPECT_LE(
        boxes_tested_at(*std::get<const CsgProgram*>(compiled.world.geometry.shapes[0].primitive), 70.5F), 64)
        << step;
    EXPECT_NEAR(measure(scene, {}, 1e-3).volume / 256, volume, 0.005) << step;
  }
}

TEST(HolesCutOneByOne, DoNotCutWhatIsAddedLater) {
  const Scene plugged = lua_scene(R"(rw.difference{
    rw.union{rw.difference{rw.box{min = {0,0,0}, max = {4,1,1}}, rw.box{min = {1,-1,-1}, max = {2,2,2}}},
             rw.box{min = {1,0,0}, max = {2,0.5,1}}},
    rw.box{min = {3,-1,-1}, max = {5,2,2}}})");
  EXPECT_NEAR(measure(plugged, {}, 1e-3).volume, 2.5, 0.01);
}

}  // namespace
}  // namespace raywright
