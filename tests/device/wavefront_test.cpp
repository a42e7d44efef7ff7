#include <gmock/gmock.h>

#include "base/parallel.h"
#include "support/device_films.h"
#include "support/device_scenes.h"

namespace raywright {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Key;

TEST(Device, AFilmDoesNotDependOnTheNumberOfPlaces) {
  const SceneOnBoth both{shelf_of_materials()};
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted}) {
    const RenderSettings settings{.size = kDevicePicture, .method = method, .samples = 2, .bounces = 8};
    EXPECT_TRUE(have_same_bytes(both.film_on(test_device(), settings, 64),
                                both.film_on(test_device(), settings, 1 << 16)));
  }
}

TEST(Wavefront, PlainScenesRunOnlyPlainKernelsAndOneForEachBsdf) {
  HostDevice device;
  SceneOnBoth{shelf_of_plain_meshes()}.film_on(device, {.size = kDevicePicture, .bounces = 3}, 1024);
  for (const char* stage : {"Diffuse", "Mirror", "PbrBase", "Glass", "Conductor", "Plastic", "PassingRays"})
    EXPECT_THAT(device.runs(), Contains(Key(HasSubstr(stage))));
  EXPECT_THAT(
      device.runs(),
      testing::Each(Key(testing::ContainsRegex("^raywright::(Plain<|ListStage|SortStage|RecordStage)"))));
}

/// It is closed, so paths are long and go every way.
Scene room_of_pebbles() {
  return lua_scene(
      R"(camera = rw.camera{ from = {0, 0, 9} }, rw.point_light{ position = {0, 9, 0}, intensity = 50 },
    rw.subdivision{ )" +
      kTetrahedronLua + R"(, levels = 2, scale = 100, translate = {-25, -25, -25} }, (function(pebbles)
    local function within(reach) return {reach * math.random(-99, 99), reach * math.random(-99, 99), reach * math.random(-99, 99)} end
    for i = 1, 200 do
      pebbles[i] = rw.subdivision{ )" +
      kTetrahedronLua + R"(, levels = 3, scale = 4, rotate = within(2), translate = within(0.06) }
    end
    return pebbles
  end){})");
}

TEST(Wavefront, MostLanesOfAWarpTakeEachStepOfTraversal) {
  HostDevice device;
  with_threads(1, [&] {
    SceneOnBoth{room_of_pebbles()}.film_on(
        device, {.size = kDevicePicture, .samples = 8, .bounces = 4, .raw = true}, 512);
  });
  const LaneUse use = device.take_lane_use();
  EXPECT_GT(use.mean_lanes(WarpStep::kNode), 20);
  EXPECT_GT(use.mean_lanes(WarpStep::kPrimitive), kWarpLanes / 2);
}

TEST(Wavefront, NewPathsTakeThePlacesOfFinishedOnesAndTheHostSeldomWaits) {
  constexpr uint32_t kPlaces = 128;
  const SceneOnBoth both{shelf_of_plain_meshes()};
  const RenderSettings settings{.size = kDevicePicture, .samples = 4, .bounces = 6, .raw = true};
  HostDevice device;
  const auto method = ready_on(device, both.scene, settings, kPlaces);
  const size_t copies_before = device.copies();
  render_film(both.context, *method, settings);
  const size_t steps = device.runs().at("raywright::SortStage");
  // Waves that each ran to their last path would take a step for each bounce.
  EXPECT_LT(steps, kDevicePicture.area() * settings.samples / kPlaces * settings.bounces * 2 / 3);
  EXPECT_LT(device.copies() - copies_before, steps / 3);
}

}  // namespace
}  // namespace raywright
