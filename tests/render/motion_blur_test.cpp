// A blurred picture is the mean of the still ones.
#include <fmt/format.h>

#include "support/brightness.h"

namespace raywright {
namespace {

Picture tiny_picture(const std::string& contents, int samples) {
  return render_scene(lua_scene(contents), {.size = {8, 8}, .samples = samples, .bounces = 1, .raw = true});
}

double mean_difference(const Picture& one, const Picture& other) {
  double sum = 0;
  for (size_t i = 0; i < one.subject.pixels.size(); ++i)
    sum += std::abs(one.subject.pixels[i].color.y - other.subject.pixels[i].color.y);
  return sum / static_cast<double>(one.subject.pixels.size());
}

/// `still` has a {0} for the time.
void expect_mean_of_stills(const std::string& blurred, const std::string& still) {
  constexpr int kSteps = 32;
  Picture mean = tiny_picture("camera = rw.camera{ from = {0, 0, 1} }, rw.environment{ color = 0 }", 1);
  for (int step = 0; step < kSteps; ++step) {
    const Picture one = tiny_picture(fmt::format(fmt::runtime(still), (step + 0.5) / kSteps), 64);
    for (size_t i = 0; i < mean.subject.pixels.size(); ++i)
      mean.subject.pixels[i].color += one.subject.pixels[i].color / float{kSteps};
  }
  const double level = mean_color(mean).y;
  EXPECT_LT(mean_difference(tiny_picture(blurred, 4096), mean), 0.03 * level);
  EXPECT_GT(mean_difference(tiny_picture(fmt::format(fmt::runtime(still), 0), 64), mean), 0.15 * level);
}

TEST(MotionBlur, OfAShapeThatMovesAndTurns) {
  for (const std::string shape :
       {"rw.box{ min = {0, -0.3, 0}, max = {1.5, 0.3, 0.2} }",
        "rw.mesh{ vertices = { {0,0,0}, {2,0,0}, {0,1,0} }, faces = { {1,2,3} } }"}) {
    const std::string start =
        "camera = rw.camera{ from = {0, 0, 9}, height = 4 }, material = rw.diffuse{ emission = 1 }, "
        "rw.group{" +
        shape;
    std::string escaped;
    for (const char c : start) escaped.append(c == '{' || c == '}' ? 2 : 1, c);
    expect_mean_of_stills(start + ", move = {-1, 0, 0}, turn = {0, 0, 270} }",
                          escaped + ", translate = {{-{0}, 0, 0}}, rotate = {{0, 0, 270 * {0}}} }}");
  }
}

TEST(MotionBlur, OfTheLightThatAMovingLampGives) {
  expect_mean_of_stills(
      "camera = rw.camera{ from = {0, 0, 0.5}, height = 4 }, rw.disk{ radius = 9, normal = {0, 0, 1} }, "
      "rw.sphere{ center = {-1, 0, 1}, radius = 0.2, move = {2, 1, 0}, material = rw.diffuse{ emission = 50 "
      "} }",
      "camera = rw.camera{{ from = {{0, 0, 0.5}}, height = 4 }}, rw.disk{{ radius = 9, normal = {{0, 0, 1}} "
      "}}, "
      "rw.sphere{{ center = {{2 * {0} - 1, {0}, 1}}, radius = 0.2, material = rw.diffuse{{ emission = 50 }} "
      "}}");
}

TEST(MotionBlur, OfTheCamera) {
  expect_mean_of_stills(
      "camera = rw.camera{ from = {0, 0, 9}, move = {1, 1, -2} }, rw.sphere{ material = rw.diffuse{ emission "
      "= 1 } }",
      "camera = rw.camera{{ from = {{{0}, {0}, 9 - 2 * {0}}}, to = {{{0}, {0}, -2 * {0}}} }}, rw.sphere{{ "
      "material = rw.diffuse{{ emission = 1 }} }}");
}

TEST(MotionBlur, TheShutterIsOpenForItsShareOfAFrame) {
  // A sheet slides over the view, by a whole width in each frame.
  const TempFolder folder;
  const Scene scene =
      load_scene(folder.write("a.lua", R"(return rw.animation{ seconds = 1, fps = 4, function(t)
    return rw.scene{ camera = rw.camera{ from = {0, 0, 5}, height = 1 }, rw.quad{ corner = {-10.5, -1, 0}, u = {10, 0, 0},
      v = {0, 2, 0}, translate = {4 * t, 0, 0}, material = rw.diffuse{ color = 0, emission = 1 } } }
  end })"));
  for (const double shutter : {0.0, 0.5, 1.0}) {
    Request request{.size = Size{8, 8}, .samples = 256, .raw = true};
    request.motion.shutter = shutter;
    Session session(request, scene, Session::Kind::kFrames);
    EXPECT_NEAR(mean_color(session.render(0)).y, shutter / 2, 0.005);
  }
}

}  // namespace
}  // namespace raywright
