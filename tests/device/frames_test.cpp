#include <fmt/format.h>
#include <gtest/gtest.h>

#include <regex>

#include "job/input.h"
#include "job/session.h"
#include "support/device_films.h"
#include "support/device_scenes.h"
#include "support/error_message.h"
#include "support/rendering.h"

namespace raywright {
namespace {

TEST(Device, AFrameIsTheSameWhateverCameBeforeIt) {
  const TempFolder folder;
  const std::string script = "local cage = " + kTetrahedronLua + R"(
    local pebble = rw.subdivision{ cage, levels = 4 }
    return rw.animation{ seconds = 4, fps = 1, function(t) return rw.scene{
      camera = rw.camera{ from = {0, 1, 4 + t} }, rw.environment{ color = 0.3 },
      rw.point_light{ position = {3, 5, t}, intensity = 40 },
      rw.group{ pebble, scale = 3, translate = {math.min(t, 2) - 1, 0, 0} },
      rw.sphere{ center = {0, -0.6, 0}, radius = 0.5, material = t == 1 and rw.glass{} or rw.diffuse{} } } end })";
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted}) {
    const Request request{.input = folder.write("moving.lua", script),
                          .size = Size{20, 16},
                          .method = method,
                          .samples = 2,
                          .raw = true,
                          .device = test_device};
    const InputFile input(request);
    const auto renderer = [&] {
      return std::make_unique<Session>(request, input.scenes[0], Session::Kind::kFrames);
    };
    const auto in_order = renderer();
    std::string before;
    for (int frame = 0; frame < 4; ++frame) {
      const std::string bytes = bytes_of_frame(*in_order, frame);
      EXPECT_NE(bytes, std::exchange(before, bytes));
      EXPECT_EQ(bytes, bytes_of_frame(*renderer(), frame)) << frame;
    }
  }
}

TEST(Device, AResumedRenderGivesTheSameBytesWhateverItsBatches) {
  const SceneOnBoth both{studio_of_meshes()};
  const RenderSettings settings{
      .size = kDevicePicture, .samples = 16, .noise_target = 0.1F, .most_samples = 16, .bounces = 6};
  std::optional<SchedulerState> state;
  int runs = 0;
  for (bool finished = false; !finished && runs < 100; ++runs) {
    const auto method = ready_on(test_device(), both.scene, settings, runs % 2 == 0 ? 64 : 256);
    Scheduler scheduler(both.context, *method, settings, std::move(state));
    finished = scheduler.run({}, [calls = 0]() mutable { return ++calls > 3; });
    state = std::move(scheduler.state());
  }
  EXPECT_GT(runs, 2);
  EXPECT_TRUE(have_same_bytes(state->film, both.film_on(test_device(), settings, 1 << 16)));
}

TEST(Device, SubdivisionSurfacesAreDicedAhead) {
  const Scene scene = lua_scene(
      "camera = rw.camera{ from = {0.25, 0.25, 1.5}, to = {0.25, 0.25, 0} }, ambient = 1, rw.subdivision{" +
      kTetrahedronLua + "}");
  const RenderSettings settings{.size = {32, 32}, .method = MethodKind::kRaycast, .samples = 4};
  const double on_cpu = mean_color(render_scene(scene, settings)).x;
  EXPECT_GT(on_cpu, 0.05);
  EXPECT_NEAR(
      mean_color(postprocess(PreparedScene(scene, settings, {}, {}, &test_device()).render(), settings)).x,
      on_cpu, on_cpu / 30);
}

TEST(DeviceMemory, WhatDoesNotChangeIsNotSentAgain) {
  const auto mesh = std::make_shared<const Mesh>(shapes::sphere(80));
  const auto sky = std::make_shared<Image<Color>>(Size{512, 256}, Color::all(1));
  const RenderSettings settings{.size = {16, 12}, .samples = 1, .bounces = 2, .raw = true};
  for (const bool moves : {false, true}) {
    const auto frame = [&](double t) {
      return Scene{.root = group_of({place(mesh, {}, Transform::translation({moves ? t : 0, 0, 0}))}),
                   .camera = Camera{.from = {0, t, 5}},
                   .environment = EnvironmentMap{.image = sky, .rotation = t}};
    };
    HostDevice device;
    PreparedScene set(frame(0), settings, {}, Series{moves, {}}, &device);
    const size_t first = device.copied_bytes();
    for (const double t : {0.1, 0.2, 0.3}) set.change_to(frame(t), set.settings());
    EXPECT_GT(first, 4'000'000);
    // A moving world's arrays are moved once within the device, to make room.
    EXPECT_LT(device.copied_bytes() - first, moves ? first : first / 100) << moves;
  }
}

TEST(DeviceMemory, TheFilmIsFetchedOnceHoweverManyRoundsItTakes) {
  const RenderSettings settings{
      .size = {32, 32}, .samples = 64, .noise_target = 0.02F, .most_samples = 64, .bounces = 1};
  HostDevice device;
  PreparedScene set(studio_of_meshes(), settings, {}, {}, &device);
  const size_t before = device.copied_bytes();
  const Film film = set.render();
  EXPECT_EQ(std::ranges::max(film.pixels, {}, &FilmPixel::samples).samples, 64);
  EXPECT_LT(device.copied_bytes() - before, film.pixels.size() * sizeof(FilmPixel) * 11 / 10);
}

TEST(DeviceMemory, TooLittleIsAnErrorThatGivesBothSizesAndNothingLeaks) {
  const Scene scene = shelf_of_shapes();
  const auto error_with = [&](size_t mebibytes) {
    HostDevice device(mebibytes << 20);
    std::string message = error_message([&] {
      PreparedScene(scene, {.size = {96, 96}, .samples = 4}, {}, {}, &device).render();
    });
    EXPECT_EQ(device.used_bytes(), 0);
    return message;
  };
  const std::string with_none = error_with(0);
  std::smatch size;
  ASSERT_TRUE(std::regex_search(with_none, size, std::regex("needs ([0-9]+) MiB"))) << with_none;
  const size_t needed = std::stoul(size[1]);
  for (const size_t free : {size_t{1}, needed / 2, needed - 1}) {
    EXPECT_EQ(
        error_with(free),
        fmt::format("this render needs {} MiB of GPU memory, and the host has {} MiB free; use --device cpu",
                    needed, free));
  }
  EXPECT_EQ(error_with(needed), "(no error)");
  EXPECT_GT(needed << 20, HostDevice().stack_bytes());
}

TEST(DeviceMemory, ASmallerPoolGivesTheSameFilmAndPlainKernelsNeedNoStacks) {
  const Scene scene = shelf_of_plain_meshes();
  const RenderSettings settings{.size = {96, 96}, .samples = 8, .bounces = 2, .raw = true};
  HostDevice large, small(large.stack_bytes() / 2);
  PreparedScene at_ease(scene, settings, {}, {}, &large);
  EXPECT_GT(large.used_bytes(), small.free_bytes());
  EXPECT_TRUE(have_same_bytes(at_ease.render(), PreparedScene(scene, settings, {}, {}, &small).render()));
}

}  // namespace
}  // namespace raywright
