#include "compile/environment.h"

#include <gtest/gtest.h>

#include "studio/lighting.h"
#include "support/statistics.h"

namespace raywright {
namespace {

EnvironmentMap patchy_sky(double rotation) {
  Image<Color> image({16, 8});
  Random random(4);
  for (Color& pixel : image.pixels) pixel = Color::all(std::pow(random.next_float(), 4.0F));
  return {std::make_shared<const Image<Color>>(image), Color::all(1), rotation};
}

TEST(Environment, SamplesFollowTheirPdfAndMatchLookUps) {
  for (const Environment& environment :
       {Environment{patchy_sky(70)}, studio_lights(kDefaultLighting, {20, 22}, Color::all(0.5F))}) {
    Storage storage;
    const EnvironmentLight light = compile_environment(environment, storage);
    EXPECT_GT(chi_square_fit([&](Vec2f u) { return light.sample(u).direction; },
                             [&](Vec3f direction) { return light.along(direction).pdf; }),
              significance(2));
    for (const Vec2f u : {Vec2f{0.1F, 0.7F}, {0.55F, 0.3F}, {0.97F, 0.5F}}) {
      const LightSample sampled = light.sample(u);
      EXPECT_NEAR(light.along(sampled.direction).radiance.x / sampled.radiance.x, 1, 1e-3);
      EXPECT_NEAR(light.along(sampled.direction).pdf / sampled.pdf, 1, 1e-3);
    }
  }
}

TEST(Environment, OnlyASmoothSkyIsSampledByACoarseGrid) {
  Image<Color> image({512, 256});
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 512; ++x) image.at(x, y) = Color::all(static_cast<float>(256 - y + x));
  }
  Storage storage;
  const auto compiled = [&] {
    return compile_environment(EnvironmentMap{std::make_shared<const Image<Color>>(image)}, storage);
  };
  const EnvironmentLight smooth = compiled();
  EXPECT_EQ(smooth.environment_map.grid.width, 64);
  EXPECT_GT(chi_square_fit([&](Vec2f u) { return smooth.sample(u).direction; },
                           [&](Vec3f direction) { return smooth.along(direction).pdf; }),
            significance(1));
  image.at(100, 70) = Color::all(1e8F);
  EXPECT_EQ(compiled().environment_map.grid.width, 512);
}

TEST(Environment, AnEnvironmentMapIsSeenFromInsideAndTurnsRightHanded) {
  Image<Color> image({4, 2});
  image.at(2, 0) = Color::all(1);
  Storage storage;
  const auto seen = [&](double rotation, Vec3f direction) {
    const EnvironmentMap environment_map{std::make_shared<const Image<Color>>(image), Color::all(1),
                                         rotation};
    return compile_environment(environment_map, storage).along(direction).radiance.x;
  };
  // Just right of the middle, in the upper half.
  EXPECT_NEAR(seen(0, {0.5F, std::sqrt(0.5F), -0.5F}), 1, 1e-5);
  EXPECT_NEAR(seen(90, {-0.5F, std::sqrt(0.5F), -0.5F}), 1, 1e-5);
}

TEST(Environment, TheStudioAndAnEnvironmentMapLightTheFloorAlike) {
  const auto floor_light = [](const Environment& environment) {
    Storage storage;
    const EnvironmentLight light = compile_environment(environment, storage);
    Random random(1);
    Estimate sum;
    for (int i = 0; i < 200'000; ++i) {
      sum.add(
          luminance(light.along(to_float(normalize(random_direction(random) + Vec3d{0, 1, 0}))).radiance));
    }
    return sum.mean();
  };
  const auto dim = std::make_shared<const Image<Color>>(Size{8, 4}, Color::all(0.01F));
  EXPECT_NEAR(
      floor_light(studio_lights(kDefaultLighting, {0, 22}, {})) / floor_light(environment_map_lights(dim)), 1,
      0.05);
}

}  // namespace
}  // namespace raywright
