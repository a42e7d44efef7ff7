// The default picture: its side, its outline against the backdrop, and its lights.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "image/sphere_mapping.h"
#include "scene/shape_nodes.h"
#include "scene/sky.h"
#include "support/meshes.h"
#include "support/rendering.h"
#include "support/staging.h"

namespace raywright {
namespace {

constexpr const char* kCube = "rw.box{ min = {0, 0, 0}, max = {1, 1, 1} }";

Scene lua_model(const std::string& contents) {
  const TempFolder folder;
  return load_scene(folder.write("model.lua", "return rw.studio{" + contents + "}"));
}

Image<Rgba8> draft_of(const std::string& contents, Request request) {
  request.size = {96, 64};
  request.quality = Quality::kDraft;
  Session session(request, lua_model(contents), Session::Kind::kStill);
  return session.encoder().for_display(session.render(0));
}

TEST(Look, WhiteAndBlackStandOutFromTheirLikes) {
  const auto contrast = [](Color color, Background background) {
    const Image<Rgba8> image = draft_of(kCube, {.background = background, .studio = {.look = {{}, color}}});
    // The top, and the side that the key light falls on.
    return std::min(std::abs(image.at(48, 11).g - image.at(4, 11).g),
                    std::abs(image.at(36, 32).g - image.at(4, 32).g));
  };
  EXPECT_GT(contrast(Color::all(1), {}), 20);
  EXPECT_GT(contrast(Color::all(1), {Background::Kind::kColor, Color::all(1)}), 15);
  EXPECT_GT(contrast({}, {Background::Kind::kColor, {}}), 15);
}

TEST(Look, ThePurestRedStillHasThreeShadesOnACube) {
  const Image<Rgba8> image = draft_of(kCube, {.studio = {.look = {{}, Color{1, 0, 0}}}});
  EXPECT_GT(image.at(48, 11).r, image.at(36, 32).r + 8);
  EXPECT_GT(image.at(36, 32).r, image.at(62, 32).r + 8);
}

TEST(Look, TheViewIsOfTheSideThatHasColoursOrIsNamedTheFront) {
  const auto eye = [](const std::string& contents) { return stage(lua_model(contents), {}, 1).camera->from; };
  const auto cards = [](int side) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
      text += fmt::format(
          R"(rw.mesh{{ vertices = {{{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}}}, faces = {{{{1, 2, 3}}}},
        rotate = {{0, {}, 0}}, translate = {{{}, 0, 0}}, material = rw.diffuse{{ color = {} }} }},)",
          i < 4 ? 0 : 180, i, (i < 4) == (side > 0) ? square(i % 4 / 3.0) : 0.5);
    }
    return text;
  };
  EXPECT_GT(eye(cards(1)).z, 0);
  EXPECT_LT(eye(cards(-1)).z, 0);
  const std::string body =
      R"(rw.box{ min = {-1, -0.5, -2}, max = {1, 0.5, 2} }, rw.sphere{ name = "Wheel_Front", radius = 0.4, center = )";
  EXPECT_GT(eye(body + "{1, 0, 1.5} }").z, 0);
  EXPECT_LT(eye(body + "{1, 0, -1.5} }").z, 0);
}

TEST(Look, TheViewIsOfTheEndOfAFigureThatHasMostFaces) {
  const auto eye = [](Vec3d head) {
    const auto ball = [](int steps, Vec3d place) {
      return std::make_shared<Node>(Node{.transform = Transform::translation(place),
                                         .shape = std::make_shared<const Mesh>(shapes::sphere(steps))});
    };
    return stage({.root = group_of({ball(8, {}), ball(24, head)})}, {}, 1).camera->from;
  };
  EXPECT_GT(eye({0, 1, 2}).z, 0);
  EXPECT_LT(eye({0, 1, -2}).z, 0);
  EXPECT_GT(eye({2, 1, -2}).z, 0);
}

TEST(Look, AShadowFadesLongBeforeTheBorderOfACutOut) {
  Picture picture{Image<Rgba>({200, 100}, {{}, 0}), Image<Color>({200, 100})};
  picture.subject.at(100, 50).alpha = 1;
  fade_shadow(picture);
  EXPECT_EQ(picture.shadow.at(100, 50), Color{});
  EXPECT_EQ(picture.shadow.at(199, 50), Color::all(1));
  for (int x = 100; x < 199; ++x)
    EXPECT_LT(picture.shadow.at(x + 1, 50).x - picture.shadow.at(x, 50).x, 0.02);
}

TEST(Sky, IsAsBrightAsDaylightAndItsSunIsWhereAsked) {
  const Image<Color> image = sky_image({.azimuth = 90, .elevation = 60});
  Color on_ground;
  Vec3f brightest;
  float most = 0;
  const auto [width, height] = image.size;
  for (int y = 0; y < height / 2; ++y) {
    for (int x = 0; x < width; ++x) {
      const Vec2f place{(static_cast<float>(x) + 0.5F) / static_cast<float>(width),
                        (static_cast<float>(y) + 0.5F) / static_cast<float>(height)};
      const Vec3f direction = direction_in_map(SphereMapping::kEquirectangular, place);
      on_ground +=
          image.at(x, y) * (direction.y * solid_angle_in_map(SphereMapping::kEquirectangular, direction) /
                            static_cast<float>(image.size.area()));
      if (image.at(x, y).y > most) std::tie(most, brightest) = std::pair(image.at(x, y).y, direction);
    }
  }
  EXPECT_LT(length(brightest - Vec3f{0.5F, std::sqrt(0.75F), 0}), 0.01);
  // A clear day gives about 100 kilolux, of white light; and the sky away from the sun is blue.
  EXPECT_NEAR(luminance(on_ground) / kSkyExposure, 100, 15);
  EXPECT_NEAR(on_ground.z / on_ground.x, 1, 0.15);
  EXPECT_GT(image.at(width / 4, height / 4).z, 1.5 * image.at(width / 4, height / 4).x);
  const Color at_sunset =
      std::ranges::max(sky_image({.elevation = 4}).pixels, {}, [](Color pixel) { return pixel.x; });
  EXPECT_GT(at_sunset.x, 3 * at_sunset.z);
}

TEST(Rasterisers, ASolidTextureStaysWhereTheSceneHasIt) {
  const Scene scene = lua_scene(R"(camera = rw.camera{ from = {3, 2, 9}, to = {3, 2, 0} },
    rw.quad{ corner = {0, 0, 0}, u = {9, 0, 0}, v = {0, 9, 0}, material = rw.diffuse{ color = rw.noise{} } })");
  const auto albedo = [&](MethodKind method) {
    return mean_color(render_scene(scene, {.size = {1, 1}, .method = method, .pass = Pass::kAlbedo})).x;
  };
  EXPECT_NEAR(albedo(MethodKind::kZBuffer), albedo(MethodKind::kRaycast), 1e-4);
}

}  // namespace
}  // namespace raywright
