// The ways in which path tracing is made quicker, each against plain path tracing.
#include <gtest/gtest.h>

#include "base/parallel.h"
#include "job/request.h"
#include "render/guide.h"
#include "render/lanes/lanes.h"
#include "support/meshes.h"
#include "support/paths.h"
#include "support/rendering.h"
#include "support/shapes.h"
#include "support/staging.h"
#include "support/statistics.h"

namespace raywright {
namespace {

TEST(Lanes, EachSetFollowsThePathsThatGoOneAtATime) {
  Scene scene = lua_scene(R"(camera = rw.camera{ from = {0, 3, 7} },
    rw.sun{ direction = {1, -2, -1}, irradiance = 1, angle = 20 }, rw.point_light{ position = {2, 3, 2}, intensity = 4 },
    rw.quad{ corner = {-1, 3, -1}, u = {1, 0, 0}, v = {0, 0, 1}, material = rw.diffuse{ emission = 9 } },
    rw.quad{ corner = {-4, -1, 4}, u = {8, 0, 0}, v = {0, 0, -8}, material = rw.diffuse{ color = rw.checker{ 0.2, 0.8 } } },
    rw.sphere{ center = {-1.6, -0.4, 1}, radius = 0.6, material = rw.glass{} },
    rw.sphere{ center = {1.6, -0.4, 1}, radius = 0.6, material = rw.metal{ color = {0.9, 0.6, 0.3}, roughness = 0 } })");
  scene.root =
      group_of({scene.root, place(std::make_shared<const Mesh>(shapes::sphere(12)),
                                  {.kind = Material::Kind::kPbr, .roughness = 0.3F, .metallic = 0.5F})});
  Image<Color> sky({16, 8}, Color::all(0.2F));
  sky.at(0, 2) = {30, 20, 10};
  for (const bool raw : {true, false}) {
    scene.environment = raw ? Environment(Panorama{std::make_shared<Image<Color>>(sky)})
                            : stage({.root = scene.root}, {}, 1).environment;
    const RenderSettings settings{.size = {37, 29}, .samples = 1, .bounces = 5, .raw = raw};
    const Set set(scene, settings);
    const Film plain = film_with(set.shot(), settings, nullptr);
    for (const LaneSet& lanes : supported_lane_sets()) {
      const Film wide = film_with(set.shot(), settings, &lanes);
      // Rounding sends the odd path another way.
      size_t different = 0;
      for (size_t i = 0; i < plain.pixels.size(); ++i) {
        const FilmPixel &one = plain.pixels[i], &other = wide.pixels[i];
        different +=
            static_cast<size_t>(length(one.subject - other.subject) + length(one.albedo - other.albedo) +
                                    length(one.normal - other.normal) >
                                2e-3F * (1 + length(one.subject)));
      }
      EXPECT_LE(different, plain.pixels.size() / 200) << lanes.name << (raw ? ", raw" : "");
    }
  }
}

TEST(Guiding, TheWarpHasTheDensityThatItClaims) {
  Guide guide{1, std::vector<int>(Guide::kSlots), std::vector<float>(Guide::kBins)};
  Random random(1);
  for (float& chance : guide.lower_chances) chance = mix(0.2F, 0.8F, random.next_float());
  Estimate integral;
  for (int i = 0; i < 100'000; ++i) {
    Vec2f u{random.next_float(), random.next_float()};
    const float density = guide.warp(Vec3f{}, Vec3f{0, 0, 1}, u);
    integral.add(u.x * square(u.y) / density);
  }
  EXPECT_NEAR(integral.mean(), 1.0 / 6, 4 * integral.standard_error());
}

TEST(Guiding, AShaftsFloorKeepsItsBrightnessWithLessNoise) {
  if (best_lane_set() == nullptr) GTEST_SKIP() << "paths that go one at a time are not guided";
  const Scene shaft =
      lua_scene(R"(camera = rw.camera{ from = {0, 1, 0}, to = {0, 0, 0}, fov = 10 }, rw.environment{},
    rw.disk{ radius = 1, material = rw.diffuse{ color = 0.5 } },
    rw.cylinder{ from = {0, 0, 0}, to = {0, 5, 0}, radius = 1, caps = false, material = rw.diffuse{ color = 0 } })");
  const RenderSettings settings{.size = {48, 48}, .samples = 1, .bounces = 1, .raw = true};
  const Set set(shaft, settings);
  const std::optional<Guide> guide = learn_guide(set.shot(), {.size = {1024, 1024}});
  ASSERT_TRUE(guide);
  with_threads(1, [&] {
    EXPECT_EQ(learn_guide(set.shot(), {.size = {1024, 1024}})->lower_chances, guide->lower_chances);
  });
  const auto brightness = [&](const Guide* used) {
    Estimate estimate;
    for (uint32_t seed = 0; seed < 8; ++seed) {
      RenderSettings seeded = settings;
      seeded.seed = seed;
      for (const FilmPixel& pixel : film_with(set.shot(), seeded, best_lane_set(), used).pixels)
        estimate.add(pixel.subject.x);
    }
    return estimate;
  };
  const Estimate guided = brightness(&*guide);
  // The form factor of a disk from its axis.
  EXPECT_NEAR(guided.mean(), 0.5 / (1 + 25), 4 * guided.standard_error());
  EXPECT_LT(guided.standard_error(), 0.75 * brightness(nullptr).standard_error());
}

}  // namespace
}  // namespace raywright
