#include <gmock/gmock.h>

#include <cstring>

#include "gpu/card_method.h"
#include "job/input.h"
#include "job/production.h"
#include "render/expose.h"
#include "support/card_scenes.h"
#include "support/error_message.h"
#include "support/host_card.h"

namespace raywright {
namespace {

using testing::HasSubstr;

TEST(Card, AFrameIsTheSameWhateverCameBeforeIt) {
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
                          .card = test_card};
    const Input input(request);
    const auto production = [&] {
      return std::make_unique<Production>(request, input.scenes[0], input.studio, ImageFormat::kPfm, true);
    };
    const auto in_order = production();
    std::string before;
    for (int frame = 0; frame < 4; ++frame) {
      const std::string bytes = in_order->render(frame);
      EXPECT_NE(bytes, std::exchange(before, bytes));
      EXPECT_EQ(bytes, production()->render(frame)) << frame;
    }
  }
}

TEST(Card, AnExposureThatIsTakenUpAgainGivesTheSameBytes) {
  const Scene scene = studio_of_meshes();
  const RenderSettings settings{
      .size = {40, 30}, .samples = 16, .noise_target = 0.1F, .most_samples = 16, .bounces = 6};
  const CompiledWorld compiled = compile(scene);
  Tracing tracing(compiled.world);
  const Shot shot{tracing, compile_view(*scene.camera, settings.size, compiled.world), scene.backdrop};
  const auto fresh_method = [&] {
    std::unique_ptr<CardMethod> method = make_card_method(test_card(), settings, 2000);
    method->change_to(compiled, {}, false);
    return method;
  };
  const Film whole = expose(shot, *fresh_method(), settings);
  std::optional<ExposureState> state;
  int runs = 0;
  for (bool finished = false; !finished && runs < 100; ++runs) {
    const auto method = fresh_method();
    Exposure exposure(shot, *method, settings, std::move(state));
    finished = exposure.run({}, [calls = 0]() mutable { return ++calls > 3; });
    state = std::move(exposure.state());
  }
  EXPECT_GT(runs, 2);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(whole.pixels)),
                                 std::as_bytes(std::span(state->film.pixels))));
}

TEST(Card, SubdivisionSurfacesAreDicedAhead) {
  const Scene scene = lua_scene(
      "camera = rw.camera{ from = {0.25, 0.25, 1.5}, to = {0.25, 0.25, 0} }, ambient = 1, rw.subdivision{" +
      kTetrahedronLua + "}");
  const RenderSettings settings{.size = {32, 32}, .method = MethodKind::kRaycast, .samples = 4};
  const double on_cpu = mean_color(render_scene(scene, settings)).x;
  EXPECT_GT(on_cpu, 0.05);
  EXPECT_NEAR(mean_color(develop(Set(scene, settings, {}, {}, &test_card()).shoot(), settings)).x, on_cpu,
              on_cpu / 30);
}

TEST(CardMemory, WhatDoesNotChangeIsNotSentAgain) {
  const auto mesh = std::make_shared<const Mesh>(shapes::sphere(80));
  const auto sky = std::make_shared<Image<Color>>(Size{512, 256}, Color::all(1));
  const RenderSettings settings{.size = {16, 12}, .samples = 1, .bounces = 2, .raw = true};
  for (const bool moves : {false, true}) {
    const auto frame = [&](double t) {
      return Scene{.root = group_of({place(mesh, {}, Transform::translation({moves ? t : 0, 0, 0}))}),
                   .camera = Camera{.from = {0, t, 5}},
                   .environment = Panorama{.image = sky, .rotation = t}};
    };
    HostCard card;
    Set set(frame(0), settings, {}, Series{moves, {}}, &card);
    const size_t first = card.copied_bytes();
    for (const double t : {0.1, 0.2, 0.3}) set.change_to(frame(t));
    EXPECT_GT(first, 4'000'000);
    // A moving world's arrays are moved once within the card, to make room.
    EXPECT_LT(card.copied_bytes() - first, moves ? first : first / 100) << moves;
  }
}

TEST(CardMemory, TheFilmIsFetchedOnceHoweverManyRoundsItTakes) {
  const RenderSettings settings{
      .size = {32, 32}, .samples = 64, .noise_target = 0.02F, .most_samples = 64, .bounces = 1};
  HostCard card;
  Set set(studio_of_meshes(), settings, {}, {}, &card);
  const size_t before = card.copied_bytes();
  const Film film = set.shoot();
  EXPECT_EQ(std::ranges::max(film.pixels, {}, &FilmPixel::samples).samples, 64);
  EXPECT_LT(card.copied_bytes() - before, film.pixels.size() * sizeof(FilmPixel) * 11 / 10);
}

TEST(CardMemory, TooLittleIsAnErrorAndNothingLeaks) {
  const Scene scene = studio_of_meshes();
  for (const size_t capacity : {0, 200'000, 1'500'000, 4'000'000}) {
    HostCard card(capacity);
    EXPECT_THAT(error_message([&] {
                  Set(scene, {.size = {64, 64}, .samples = 4}, {}, {}, &card).shoot();
                }),
                HasSubstr("too little free memory"))
        << capacity;
    EXPECT_EQ(card.used_bytes(), 0);
  }
}

}  // namespace
}  // namespace raywright
