#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/parallel.h"
#include "support/brightness.h"
#include "support/program.h"
#include "support/rendering.h"
#include "support/statistics.h"
#include "support/textures.h"

namespace raywright {
namespace {

using enum MethodKind;

const std::string kInside = "camera = rw.camera{from = {0,0,0.1}, to = {0,0,-1}, fov = 90},";
const std::string kStraightOn = "camera = rw.camera{from = {0,0,5}, to = {0,0,0}, fov = 1},";
const std::string kFloor = R"(camera = rw.camera{from = {0,0.5,0}, to = {0,0,0}, up = {0,0,-1}, height = 0.5},
  rw.quad{corner = {-2,0,2}, u = {4,0,0}, v = {0,0,-4}, material = rw.diffuse{color = 0.5}},)";
const std::string kGlow = "material = rw.diffuse{color = 0, emission = 1}";
const std::string kBackLight = "rw.disk{center = {0,0,-3}, normal = {0,0,1}, radius = 1, " + kGlow + "},";

/// Over the square of floor that kFloor shows.
double floor_mean(const std::function<double(double r2)>& radiance) {
  double sum = 0;
  for (int i = 0; i < 10'000; ++i)
    sum += radiance(square((i % 100 + 0.5) / 400) +
                    square((i / 100 + 0.5) / 400));  // NOLINT(*-integer-division)
  return sum / 10'000;
}

std::string name_of(const testing::TestParamInfo<MethodKind>& method) {
  return std::array{"Path", "Light", "Photon", "Radiosity", "Whitted"}[static_cast<size_t>(method.param)];
}

class Transport : public testing::TestWithParam<MethodKind> {
 protected:
  static double bias() { return GetParam() == kPhoton || GetParam() == kRadiosity ? 0.004 : 1e-4; }
};

TEST_P(Transport, AFurnaceShowsOne) {
  const std::string walls = "material = rw.diffuse{color = 0.5, emission = 0.5, two_sided = true}";
  EXPECT_TRUE(
      agrees(brightness(kInside + "rw.box{min = {-1,-1,-1}, max = {1,2,1}," + walls + "}", GetParam(), 32), 1,
             bias()));
}

TEST_P(Transport, ABulbInABallAddsHalfAsMuchWithEachBounce) {
  const std::string scene = kInside +
                            "rw.sphere{material = rw.diffuse{color = 0.5}}, rw.point_light{position = "
                            "{0,0,0}, intensity = math.pi}";
  for (const int bounces : {1, 2, 3})
    EXPECT_TRUE(agrees(brightness(scene, GetParam(), bounces), 1 - std::pow(0.5, bounces), bias()))
        << bounces;
}

TEST_P(Transport, EveryKindOfLightGivesItsClosedForm) {
  const int samples = GetParam() == kLight ? 256 : 32;
  const auto expect = [&](const std::string& light, const std::function<double(double)>& irradiance) {
    EXPECT_TRUE(agrees(brightness(kFloor + light, GetParam(), 1, samples),
                       0.5 * kInvPi * floor_mean(irradiance), bias()))
        << light;
  };
  const auto from_point = [](double r2) { return std::pow(1 + r2, -1.5); };
  expect("rw.spot_light{position = {0,1,0}, to = {0,0,0}, angle = 25, intensity = 1}", from_point);
  expect("rw.sun{direction = {0.6,-0.8,0}, irradiance = 2}", [](double) { return 1.6; });
  expect("rw.sun{direction = {0,-1,0}, irradiance = 2, angle = 40}", [](double) { return 2; });
  expect("rw.environment{color = 3}", [](double) { return 3 * kPi; });
  expect("rw.disk{center = {0,1,0}, normal = {0,-1,0}, radius = 1, " + kGlow + "}",
         [](double r2) { return kPi / 2 * (1 - r2 / std::sqrt(square(2 + r2) - 4 * r2)); });
  const std::string placed = "translate = {0,1,0}, " + kGlow + "}";
  // A glowing ball is a point to whatever sees all of it, however the ball is made.
  for (const std::string ball :
       {"rw.sphere{radius = 0.4,",
        "rw.quadric{xx = 1, yy = 1, zz = 1, c = -0.16, min = {-0.4,-0.4,-0.4}, max = {0.4,0.4,0.4},"}) {
    expect(ball + placed, [&](double r2) { return kPi * 0.16 * from_point(r2); });
  }
}

TEST_P(Transport, ThreadsChangeNothing) {
  const Scene scene = lua_scene(kFloor +
                                "rw.sphere{radius = 0.1}, rw.environment{color = 1}, rw.point_light{position "
                                "= {1,1,0}, intensity = 1}");
  const auto pixels = [&](int threads) {
    Picture picture;
    with_threads(threads, [&] {
      picture = render_scene(
          scene, {.size = {64, 48}, .method = GetParam(), .samples = 6, .bounces = 4, .patches = 300});
    });
    return picture.subject.pixels;
  };
  EXPECT_TRUE(pixels(1) == pixels(3));
}

/// No closed form: gloss, a thin sheet, bent normals, rough glass and a lens, against the path tracer.
TEST(TransportTests, AllAgreeWithPathTracingInAMixedRoom) {
  const std::string room =
      R"(camera = rw.camera{from = {0,0,0.9}, to = {0,-0.2,0}, fov = 70, aperture = 0.05},
    rw.sphere{radius = 1.2, material = rw.diffuse{color = 0.6}},
    rw.mesh{vertices = {{-0.2,0.8,-0.2}, {0.2,0.8,-0.2}, {0,0.8,0.3}}, faces = {{1,2,3}}, material = rw.diffuse{emission = 30}},
    rw.sphere{center = {-0.4,-0.3,0}, radius = 0.25, material = rw.pbr{roughness = 0.5, metallic = 0.5}},
    rw.sphere{center = {0.4,-0.3,0}, radius = 0.25, material = rw.glass{roughness = 0.8, absorption = 1, scattering = 2}},
    rw.disk{center = {0,0.2,-0.3}, normal = {0,1,-1}, radius = 0.3, material = rw.translucent{color = 0.3, transmit = 0.5}},
    rw.mesh{vertices = {{1,0,0}, {-1,0,0}, {0,1,0}, {0,-1,0}, {0,0,1}, {0,0,-1}}, smooth = 80, scale = 0.2, translate = {0,-0.4,0.2},
      faces = {{1,3,5}, {3,2,5}, {2,4,5}, {4,1,5}, {3,1,6}, {2,3,6}, {4,2,6}, {1,4,6}}})";
  const double reference = brightness(room, kPath, 12, 256).mean();
  for (const MethodKind method : {kLight, kPhoton, kRadiosity}) {
    EXPECT_TRUE(agrees(brightness(room, method, 12, 64), reference, 0.01)) << static_cast<int>(method);
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, Transport, testing::Values(kPath, kLight, kPhoton, kRadiosity), name_of);

TEST(GlowingShapes, LightAScenesEveryScaleAlike) {
  static constexpr std::string_view kScene = R"(camera = rw.camera{{from = {{0, 2 * {0}, 5 * {0}}}}},
    rw.group{{scale = {0}, rw.quad{{corner = {{-4,-1,4}}, u = {{8,0,0}}, v = {{0,0,-8}}}}, rw.sphere{{radius = 0.6}}, {1}}})";
  const std::string glow = "material = rw.diffuse{emission = 5}}";
  for (const std::string& emitter : {"rw.quad{corner = {-1,3,-1}, u = {2,0,0}, v = {0,0,2}," + glow,
                                     "rw.disk{center = {0,3,0}, normal = {0,-1,0}, radius = 1," + glow}) {
    for (const MethodKind method : {kPath, kLight, kPhoton, kWhitted, kZBuffer}) {
      // Powers of two round alike, so the very same paths are traced.
      const auto mean_at = [&](std::string_view scale) {
        const Scene scene = lua_scene(fmt::format(kScene, scale, emitter));
        return mean_color(render_scene(scene, {.size = {8, 8}, .method = method, .samples = 4, .bounces = 3}))
            .y;
      };
      const double usual = mean_at("1");
      ASSERT_GT(usual, 0.05);
      for (const char* scale : {"2^-50", "2^50"})
        EXPECT_NEAR(mean_at(scale) / usual, 1, 1e-4)
            << emitter << ", method " << static_cast<int>(method) << ", " << scale;
    }
  }
}

TEST(TransportTests, CatchAPlantedBiasOfOnePercent) {
  const Estimate found = brightness(
      kInside + "rw.sphere{material = rw.diffuse{color = 0.505, emission = 0.5, two_sided = true}}", kPath,
      32);
  EXPECT_FALSE(agrees(found, 1));
}

TEST(Caustics, FromASpotByWayOfAMirrorShowUnderTheForwardMethods) {
  const std::string scene =
      kFloor + R"(rw.spot_light{position = {0,1,0}, to = {0,2,0}, angle = 12, intensity = 20},
    rw.disk{center = {0,2,0}, normal = {0,-1,0}, radius = 3, material = rw.mirror{}})";
  const double expected = 0.5 * kInvPi * floor_mean([](double r2) { return 60 * std::pow(9 + r2, -1.5); });
  for (const MethodKind method : {kLight, kPhoton})
    EXPECT_TRUE(agrees(brightness(scene, method, 2, 128), expected));
}

TEST(ManyEmitters, AddUpThroughTheirTree) {
  const std::string ring = R"((function() local t = {} for i = 1, 300 do
    t[i] = rw.sphere{center = {math.cos(i), 1 + i % 3, math.sin(i)}, radius = 0.002, material = rw.diffuse{color = 0, emission = 1e3 * (1 + i % 3)}}
    end return t end)())";
  double irradiance = 0;
  for (const double height : {1, 2, 3})
    irradiance += 100 * kPi * 4e-3 * height * height * std::pow(1 + height * height, -1.5);
  const std::string close =
      "camera = rw.camera{from = {0,0.5,0}, to = {0,0,0}, up = {0,0,-1}, fov = 1}, rw.disk{radius = 1, "
      "material = rw.diffuse{color = 1}},";
  EXPECT_TRUE(agrees(brightness(close + ring, kPath, 1), irradiance * kInvPi));
}

class Refracting : public testing::TestWithParam<MethodKind> {};

TEST_P(Refracting, TouchingAndNestedMediaMeetWithNoAirBetween) {
  // Head-on, a pile of clear plates passes 1 / (1 + the sum of R / (1 - R)).
  const auto odds = [](double a, double b) { return square(a - b) / (4 * a * b); };
  const std::string glass = "rw.box{min = {-1,-1,0}, max = {1,1,1}, material = rw.glass{ior = 1.5}},";
  const auto water = [](const std::string& from, const std::string& to, const std::string& more = "") {
    return "rw.box{min = {-0.5,-0.5," + from + "}, max = {0.5,0.5," + to +
           "}, material = rw.glass{ior = 1.33" + more + "}}";
  };
  const auto seen = [&](const std::string& rest) {
    return brightness(kStraightOn + kBackLight + glass + rest, GetParam(), 32);
  };
  const double touching = 1 / (1 + odds(1, 1.5) + odds(1.5, 1.33) + odds(1.33, 1));
  EXPECT_TRUE(agrees(seen(water("-1", "0")), touching, 1e-3));
  EXPECT_TRUE(agrees(seen(water("-1", "0.2")), touching, 1e-3));
  EXPECT_TRUE(agrees(seen(water("0.3", "0.6")), 1 / (1 + 2 * odds(1, 1.5) + 2 * odds(1.5, 1.33)), 1e-3));
  EXPECT_TRUE(
      agrees(seen(water("0.3", "0.6", ", absorption = 9, priority = -1")), 1 / (1 + 2 * odds(1, 1.5)), 1e-3));
}

TEST_P(Refracting, GlassCastsATintedShadowUnlessRaw) {
  const std::string scene =
      kFloor + R"(rw.box{min = {-1,1,-1}, max = {1,2,1}, material = rw.glass{absorption = 0.5}},
    rw.sun{direction = {0,-1,0}, irradiance = math.pi})";
  EXPECT_TRUE(agrees(brightness(scene, GetParam(), 1, 4, false), 0.5 * square(0.96) * std::exp(-0.5)));
  EXPECT_EQ(brightness(scene, GetParam(), 1, 4).mean(), 0);
}

TEST_P(Refracting, SmallLightsOfAnyKindPassGlassOnce) {
  const std::string pane = kFloor + "rw.box{min = {-9,1,-9}, max = {9,1.1,9}, material = rw.glass{}},";
  for (const std::string light :
       {"rw.sun{direction = {0,-1,0}, irradiance = math.pi, angle = 0.5}",
        "rw.sphere{center = {0,100,0}, radius = 1, material = rw.diffuse{color = 0, emission = 1e4}}"}) {
    EXPECT_TRUE(agrees(brightness(pane + light, GetParam(), 1, 16, false), 0.5 * square(0.96), 1e-3))
        << light;
  }
}

TEST_P(Refracting, AnEyeInsideASolidLooksThroughItsMedium) {
  const std::string tank = "rw.box{min = {-9,-9,-9}, max = {9,9,9}, material = rw.glass{absorption = 0.125}}";
  EXPECT_TRUE(agrees(brightness(kStraightOn + kBackLight + tank, GetParam(), 1, 1), std::exp(-1)));
}

INSTANTIATE_TEST_SUITE_P(Methods, Refracting, testing::Values(kPath, kWhitted), name_of);

TEST(Media, AWhiteCloudVanishesInAWhiteSky) {
  const std::string cloud =
      "rw.sphere{material = rw.glass{scattering = {1, 4, 2}, roughness = 0.3}}, rw.environment{color = 1}";
  EXPECT_TRUE(agrees(brightness(kStraightOn + cloud, kPath, 400), 1, 0.003));
}

TEST(Maps, CheckersAlphaAndNormalsShow) {
  const std::string sky =
      kStraightOn +
      "rw.environment{color = 1}, rw.quad{corner = {-1,-1,0}, u = {2,0,0}, v = {0,2,0}, material = ";
  EXPECT_TRUE(agrees(brightness(sky + "rw.diffuse{color = rw.checker{0.2, 0.6}}}", kPath, 1), 0.4));
  EXPECT_TRUE(agrees(brightness(sky + "rw.pbr{color = 0, specular = 0, alpha = 0.25}}", kPath, 1), 0.75));

  Material bumpy;
  bumpy.textures.attach(bumpy.normal_map, texture_of(Image<Rgba8>({1, 1}, {128 + 36, 128 + 48, 128 + 80})));
  for (const std::string shape :
       {"rw.sphere{}", "rw.mesh{vertices = {{-1,-1,0}, {3,-1,0}, {-1,3,0}}, faces = {{1,2,3}}}"}) {
    Scene scene = lua_scene(kStraightOn + shape);
    scene.root =
        std::make_shared<Node>(Node{.material = std::make_shared<Material>(bumpy), .children = {scene.root}});
    const Vec3d normal =
        mean_color(render_scene(scene, {.size = {1, 1}, .method = kRaycast, .pass = Pass::kNormal}));
    EXPECT_LT(length(normal - Vec3d{0.36, 0.48, 0.8}), 0.005) << shape;
  }
}

TEST(Classic, ShadesByPhongsFormula) {
  const std::string scene =
      kStraightOn + R"(ambient = 0.25, rw.sun{direction = {-0.6,0,-0.8}, irradiance = math.pi},
    rw.disk{normal = {0,0,1}, radius = 1, material = rw.phong{diffuse = 0.5, specular = 0.3, shininess = 4}})";
  const std::string shade = ", rw.sphere{center = {3,0,4}}";
  const auto seen = [](const std::string& contents, MethodKind method) {
    return mean_color(render_scene(lua_scene(contents), {.size = {1, 1}, .method = method, .bounces = 4})).x;
  };
  const double lit = 0.5 * 0.25 + 0.5 * 0.8 + 0.3 * std::pow(0.8, 4);
  EXPECT_NEAR(seen(scene, kWhitted), lit, 1e-6);
  EXPECT_NEAR(seen(scene + shade, kWhitted), 0.5 * 0.25, 1e-6);
  EXPECT_NEAR(seen(scene + shade, kRaycast), lit, 1e-6);
}

TEST(Classic, GlowingShapesAndTheSkyStandInAsLightsUnlessRaw) {
  const std::string scene =
      kFloor + "rw.environment{color = 0.1}, rw.sphere{center = {0,1,0}, radius = 0.4, " + kGlow + "}";
  const double expected = 0.5 * (0.1 + 0.16 * floor_mean([](double r2) { return std::pow(1 + r2, -1.5); }));
  EXPECT_TRUE(agrees(brightness(scene, kWhitted, 4, 4, false), expected, 0.005));
  EXPECT_EQ(brightness(scene, kWhitted, 4, 4).mean(), 0);
}

TEST(Classic, ARingLightsWhatStandsInItsMiddle) {
  const std::string ring = "rw.sphere{}, rw.torus{major = 3, minor = 0.1, " + kGlow + "}";
  EXPECT_GT(
      brightness("camera = rw.camera{from = {0,2,5}, to = {0,0,0}, fov = 5}," + ring, kWhitted, 1, 1, false)
          .mean(),
      0.01);
}

TEST(ShadowCatcher, IsUnshadedUnderAnEmitterWhicheverWayLightIsTraced) {
  const std::string scene =
      R"(camera = rw.camera{from = {0,1,0}, to = {0,0,0}, up = {0,0,1}}, rw.environment{color = 0.5},
    rw.disk{radius = 0.5, material = rw.diffuse{catches_shadows = true}}, rw.point_light{position = {0,2,0}, intensity = 20})";
  for (const MethodKind method : {kPath, kLight}) EXPECT_TRUE(agrees(brightness(scene, method, 2, 512), 0.5));
}

TEST(Classic, SamplingOnlyEdgesLooksLikeSamplingEverything) {
  const Scene scene =
      lua_scene(R"(camera = rw.camera{from = {0,2,5}, to = {0,0,0}}, ambient = 0.2, rw.sphere{},
    rw.disk{center = {0,-1,0}, radius = 2}, rw.point_light{position = {3,5,2}, intensity = 60})");
  RenderSettings settings{.size = {96, 96}, .method = kWhitted, .samples = 16, .bounces = 4};
  const Picture everywhere = render_scene(scene, settings);
  settings.samples_only_edges = true;
  const Picture edges = render_scene(scene, settings);
  int different = 0;
  for (size_t i = 0; i < settings.size.area(); ++i) {
    different += static_cast<int>(
        std::abs(edges.subject.pixels[i].color.x - everywhere.subject.pixels[i].color.x) > 0.01F);
  }
  EXPECT_LT(different, 10);
}

TEST(Warnings, LightsOfNoStrengthCountAsNone) {
  const auto warns = [](const Scene& scene, MethodKind method) {
    std::string heard;
    const PreparedScene set(scene, {.size = {1, 1}, .method = method},
                            [&](const std::string& warning) { heard += warning; });
    return heard.starts_with("nothing gives light");
  };
  for (const MethodKind method : {kPath, kZBuffer}) {
    for (const int strength : {0, 1}) {
      for (const char* light :
           {"rw.point_light{position = {0,1,0}, intensity =", "rw.spot_light{position = {0,1,0}, intensity =",
            "rw.sun{direction = {0,-1,0}, irradiance =", "rw.environment{color ="})
        EXPECT_EQ(warns(lua_scene(kFloor + light + std::to_string(strength) + "}"), method), strength == 0)
            << light;
      const Color given = Color::all(static_cast<float>(strength)), white = Color::all(1);
      Scene scene = lua_scene(kFloor);
      for (const auto& [pixel, scale] : {std::pair(given, white), std::pair(white, given)}) {
        scene.environment = EnvironmentMap{std::make_shared<Image<Color>>(Size{2, 1}, pixel), scale};
        EXPECT_EQ(warns(scene, method), strength == 0);
      }
    }
  }
}

TEST(Radiosity, LetsNoLightUnderAWallThatCrossesItsPatches) {
  const std::string rooms =
      R"(camera = rw.camera{from = {-0.5,0.5,0}, to = {0.1,-1,0}}, rw.box{min = {-1,-1,-1}, max = {1,1,1}},
    rw.quad{corner = {0.13,-2,-2}, u = {0,4,0}, v = {0,0,4}}, rw.point_light{position = {0.6,0,0}, intensity = 100})";
  EXPECT_LT(brightness(rooms, kRadiosity, 8, 4).mean(), 1e-3);
}

TEST(Radiosity, ExportsItsSolutionAndAWrongMethodIsNamed) {
  const Workplace place;
  place.write("ball.lua", "return rw.scene{" + kInside + R"(rw.sphere{material = rw.diffuse{color = 0.5}},
    rw.point_light{position = {0,0,0}, intensity = math.pi / 2}})");
  ASSERT_EQ(place
                .run("render ball.lua --size 8x8 --raw --method radiosity --patches 100 --quality draft "
                     "--export-patches lit.ply")
                .err,
            "");
  const Scene lit = load_model(place.path() / "lit.ply");
  const Mesh& mesh = *std::get<MeshPtr>(lit.root->shape);
  ASSERT_FALSE(mesh.colors.empty());
  // The tone mapper takes away 0.04.
  for (const Color color : mesh.colors.values) ASSERT_NEAR(color.x, 0.46, 0.03);

  place.write("mirror.lua", "return rw.scene{" + kStraightOn +
                                "rw.sphere{material = rw.mirror{}}, rw.environment{color = 1}}");
  EXPECT_THAT(place.run("render mirror.lua --size 8x8 --raw --method light").err,
              testing::HasSubstr("use --method photon"));
}

}  // namespace
}  // namespace raywright
