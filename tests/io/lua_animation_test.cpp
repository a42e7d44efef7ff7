#include "io/lua_test.h"
#include "scene/animation.h"
#include "scene/sameness.h"

namespace raywright {
namespace {

class AnimationScript : public LuaTest {
 protected:
  /// The body gives `x` for a sphere.
  Scene animation_of(const std::string& before, const std::string& body) {
    return run(before + "\nreturn rw.animation{ seconds = 4, fps = 2, function(t) " + body +
               " return rw.scene{ rw.sphere{ center = {x, 0, 0} } } end }");
  }

  static double x_at(const Scene& first, double seconds) {
    return placements_in(first.animation->scene_at(seconds)).at(0).to_world.origin.x;
  }
};

TEST_F(AnimationScript, FramesComeInAnyOrder) {
  const Scene pure = animation_of("math.randomseed(4)", "local x = t + math.random()");
  EXPECT_NEAR(x_at(pure, 3) - x_at(pure, 1), 2, 1e-12);
  EXPECT_NE(x_at(pure, 1), x_at(animation_of("math.randomseed(5)", "local x = t + math.random()"), 1));

  const Scene counting = animation_of("local x = 0", "x = x + 1");
  EXPECT_EQ(placements_in(counting).at(0).to_world.origin.x, 1);
  for (const double seconds : {2.0, 2.0, 3.5, 0.5, 0.0}) EXPECT_EQ(x_at(counting, seconds), 1 + 2 * seconds);
  const Scene waiting = animation_of(
      "local fallen = 0", "if t > 2.7 then fallen = fallen + 1 end local x = t > 1 and fallen or 0");
  for (const double seconds : {3.5, 3.0}) EXPECT_EQ(x_at(waiting, seconds), 2 * seconds - 5);
}

TEST_F(AnimationScript, AnErrorNamesItsLineAndItsTime) {
  const Scene first = animation_of("", "local x = t < 3 and t or {}");
  EXPECT_THAT([&] { x_at(first, 3); },
              testing::ThrowsMessage<Error>(AllOf(HasSubstr("scene.lua:2: "), HasSubstr("at t = 3"))));
  EXPECT_THAT(fault_in("return rw.animation{ seconds = 1, function() end }"),
              HasSubstr("must return rw.scene"));
  expect_refusals({{"rw.animation{ seconds = 1, rw.scene{} }", "a function"},
                   {"rw.keyframes{ {1, 0}, {1, 2} }", "no later"},
                   {"rw.keyframes{ {0, 0}, ease = 'smoth' }", "known are linear, smooth"},
                   {"rw.keyframes{ {0, 0, easy = 'smooth'} }", "'ease'"},
                   {"rw.mix({1, 2}, {1, 2, 3}, 0.5)", "cannot be blended"},
                   {"rw.camera_path{ points = { {0, 0, 1} }, at = 0 }", "two points"},
                   {"rw.shatter{ rw.sphere{}, pieces = 'all' }", "parts"}});
}

TEST_F(AnimationScript, KeyframesBlendAndEase) {
  EXPECT_THAT(output_of(R"(
    local k = rw.keyframes{ {1, 10}, {3, 20}, {4, 30, ease = "accelerate"} }
    print(k(0), k(2), k(3.5), k(9))
    print(table.unpack(rw.mix("#ff0000", 0.5, 0.5)))
    for name, ease in pairs(rw.ease) do
      assert(math.abs(ease(-1)) < 1e-12 and math.abs(ease(1) - 1) < 1e-12, name)
      for i = 1, 1000 do assert(name == "step" or math.abs(ease(i / 1000) - ease((i - 1) / 1000)) < 0.006, name) end
    end)"),
              testing::ElementsAre("10\t15.0\t21.25\t30", "0.75\t0.25\t0.25"));
}

TEST_F(AnimationScript, FramesShareTheirModelsAndTheirFragments) {
  save("part.obj", kTetrahedronObj);
  int reads = 0;
  options_.on_read = [&](const std::filesystem::path& path) {
    reads += static_cast<int>(path.extension() == ".obj");
  };
  const Scene first = run(R"(return rw.animation{ seconds = 2, function(t) return rw.scene{
    rw.shatter{ rw.model "part.obj", pieces = 3, inside = rw.diffuse{ color = 1 }, spread = math.floor(t) } } end })");
  const Scene soon = first.animation->scene_at(0.5), later = first.animation->scene_at(1.5);
  EXPECT_EQ(reads, 1);
  EXPECT_TRUE(are_alike(first, soon));
  EXPECT_FALSE(are_alike(first, later));
  ASSERT_EQ(placements_in(later).size(), 3);
  EXPECT_EQ(std::get<MeshPtr>(*placements_in(first)[2].shape),
            std::get<MeshPtr>(*placements_in(later)[2].shape));
}

}  // namespace
}  // namespace raywright
