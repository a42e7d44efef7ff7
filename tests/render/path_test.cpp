#include <gtest/gtest.h>

#include "base/parallel.h"
#include "image/tone_map.h"
#include "support/rendering.h"
#include "support/shapes.h"
#include "support/staging.h"

namespace raywright {
namespace {

RenderSettings raw(int samples, int bounces) {
  return {.size = {16, 16}, .samples = samples, .bounces = bounces, .raw = true};
}

const Camera kHeadOn{.from = {0, 0, 5}, .fov = 1};

TEST(PathTracer, AGlowingRoomSumsItsBounces) {
  const MaterialValues wall{
      .color = Color::all(0.5F), .emission = Color::all(0.5F), .two_sided_emission = true};
  const Scene room{.root = place(cube_mesh(), wall), .camera = Camera{.from = {0, 0, 0.1}, .fov = 90}};
  for (const int bounces : {0, 1, 2, 30}) {
    EXPECT_NEAR(mean_color(render_scene(room, raw(256, bounces))).x, 1 - std::pow(0.5, bounces + 1), 0.004);
  }
}

TEST(PathTracer, AConvexShapeShowsItsAlbedoAtAnyScaleAndPlace) {
  const MeshPtr cube = cube_mesh();
  for (const auto& [scale, distance] : {std::pair{1e-6, 0.0}, {1e6, 0.0}, {1.0, 1e7}}) {
    const Vec3d centre = Vec3d{0.48, 0.6, -0.64} * distance;
    const Transform pose = Transform::translation(centre) * Transform::euler_rotation({10, 20, 5}) *
                           Transform::scaling({scale, -scale, 2 * scale});
    const NodePtr shape = place(cube, {.color = Color::all(0.5F)}, pose);
    // Twice in one place, it is an instance, and a ray that leaves one copy must clear the other too.
    for (const NodePtr& root : {shape, group_of({shape, shape})}) {
      const Scene scene{.root = root,
                        .camera = Camera{.from = centre + Vec3d{0, 0, 9 * scale}, .to = centre, .fov = 4},
                        .environment = Room::plain(Color::all(1))};
      EXPECT_EQ(mean_color(render_scene(scene, raw(64, 4))).x, 0.5) << scale << ' ' << distance;
    }
  }
}

TEST(PathTracer, ASlabOfGlassPassesWhatAllItsInnerReflectionsAddUpTo) {
  const MaterialValues glass{
      .bsdf = Glass{}, .color = Color::all(1), .interior = {.absorption = {0, 0.25F, 0}}};
  const MaterialValues emitter{.color = {}, .emission = Color::all(1)};
  const Scene scene{.root = group_of({place(cube_mesh(), glass),
                                      place(cube_mesh(), emitter, Transform::translation({0, 0, -3}))}),
                    .camera = kHeadOn};
  const Vec3d seen = mean_color(render_scene(scene, raw(512, 16)));
  const double kept = std::exp(-0.5);
  EXPECT_NEAR(seen.x, 0.96 / 1.04, 0.002);
  EXPECT_NEAR(seen.y, square(0.96) * kept / (1 - square(0.04 * kept)), 0.002);
}

TEST(PathTracer, LightAndMaterialSamplesAddUpUnderAnEnvironmentMap) {
  // The face towards -x sees the first half of the columns, and 100 of those 128 are bright.
  Image<Color> sky({256, 4}, Color::all(0.1F));
  for (int y = 0; y < 4; ++y) std::fill_n(&sky.at(0, y), 100, Color::all(2));
  const Scene scene{.root = place(cube_mesh(), {.color = Color::all(0.5F)}),
                    .camera = Camera{.from = {-5, 0, 0}, .fov = 1},
                    .environment = EnvironmentMap{std::make_shared<const Image<Color>>(sky)}};
  const double bright_share = (1 - std::cos(2 * std::numbers::pi * 100 / 256)) / 2;
  EXPECT_NEAR(mean_color(render_scene(scene, raw(256, 1))).x, 0.5 * mix(0.1, 2.0, bright_share), 0.002);
}

TEST(PathTracer, ThreadsChangeNothingAndTheSeedDoes) {
  const Scene studio = stage({.root = std::make_shared<Node>(Node{.shape = cube_mesh()})}, {}, 1.5);
  const auto pixels = [&](int threads, uint32_t seed) {
    Picture picture;
    with_threads(threads, [&] {
      picture = render_scene(
          studio, {.size = {90, 60}, .samples = 16, .noise_target = 0.03F, .bounces = 6, .seed = seed});
    });
    return picture.subject.pixels;
  };
  EXPECT_TRUE(pixels(1, 0) == pixels(3, 0));
  EXPECT_FALSE(pixels(1, 0) == pixels(1, 1));
}

TEST(ShadowCatcher, LosesTheFormFactorOfWhatHangsOverIt) {
  // A black square, two units wide and one above the floor, hides 55.41% of the sky from under its middle.
  const Scene scene{
      .root = group_of({place(cube_mesh(), {.color = {}}, Transform::translation({0, 2, 0})),
                        place(cube_mesh(), {.catches_shadows = true},
                              Transform::scaling({9, 1, 9}) * Transform::translation({0, -1, 0}))}),
      .camera = Camera{.from = {0, 0.1, 0}, .up = {0, 0, 1}, .fov = 1},
      .environment = Room::plain(Color::all(3)),
      .backdrop = Backdrop{Color::all(0.5F), Color::all(0.5F)}};
  const double hidden = 4 / std::numbers::pi / std::sqrt(2) * std::atan(1 / std::sqrt(2));
  for (const bool plain : {true, false}) {
    RenderSettings settings = raw(256, 4);
    settings.raw = plain;
    EXPECT_NEAR(mean_color(render_scene(scene, settings)).x, 0.5 * (1 - hidden), 0.002);
  }
}

TEST(PathTracer, AHalfClearSurfaceGuidesTheDenoiserWhetherAPathMeetsItOrNot) {
  const auto albedo_behind = [](const std::string& alpha) {
    const Scene scene =
        lua_scene(R"(camera = rw.camera{ from = {0, 0, 5}, fov = 1 }, rw.environment{ color = 1 },
      rw.quad{ corner = {-1, -1, -1}, u = {2, 0, 0}, v = {0, 2, 0}, material = rw.diffuse{ color = {0, 0, 1} } },
      rw.quad{ corner = {-1, -1, 0}, u = {2, 0, 0}, v = {0, 2, 0}, material = rw.pbr{ color = {1, 0, 0}, alpha = )" +
                  alpha + "} }");
    const FilmPixel pixel =
        PreparedScene(scene, {.size = {1, 1}, .samples = 256, .bounces = 2}).render().at(0, 0);
    return pixel.albedo / pixel.samples;
  };
  EXPECT_EQ(albedo_behind("0.5"), (Color{1, 0, 0}));
  // What is barely there must not hide what is behind it.
  EXPECT_GT(albedo_behind("0.01").z, 0.95F);
}

TEST(Passes, ReportTheFirstSurface) {
  const Scene scene{.root = place(cube_mesh(), {.color = Color{0.25F, 0.5F, 0.75F}}), .camera = kHeadOn};
  const auto pass = [&](Pass which) {
    return mean_color(render_scene(scene, {.size = {1, 1}, .pass = which}));
  };
  EXPECT_EQ(pass(Pass::kAlbedo), (Vec3d{0.25, 0.5, 0.75}));
  EXPECT_EQ(pass(Pass::kNormal), (Vec3d{0, 0, 1}));
  EXPECT_NEAR(pass(Pass::kDepth).x, 4, 1e-6);
}

TEST(ToneMap, KeepsBaseColoursAndNeverPassesWhite) {
  EXPECT_LT(length(pbr_neutral({0.54F, 0.24F, 0.14F}) - Color{0.5F, 0.2F, 0.1F}), 1e-6);
  EXPECT_NEAR(pbr_neutral(Color::all(1)).x, 1 - 0.0576 / 0.44, 1e-6);
  EXPECT_EQ(pbr_neutral({}), Color{});
  EXPECT_LE(max_component(pbr_neutral({1e4F, 0, 0})), 1);
  EXPECT_GT(min_component(pbr_neutral({1e4F, 0, 0})), 0.99);
}

}  // namespace
}  // namespace raywright
