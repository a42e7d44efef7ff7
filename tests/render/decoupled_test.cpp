// Decoupled pictures, against closed forms and plain path tracing.
#include "render/decoupled/decoupled.h"

#include <gmock/gmock.h>

#include <cstring>

#include "base/parallel.h"
#include "job/session.h"
#include "render/decoupled/visibility_sample.h"
#include "support/meshes.h"
#include "support/rendering.h"
#include "support/shapes.h"
#include "support/staging.h"

namespace raywright {
namespace {

Scene ball_and_block() {
  using namespace shapes;
  return {.root = std::make_shared<Node>(
              Node{.shape = std::make_shared<const Mesh>(sphere(16) + cube({0.6, -1, -0.5}, 1))})};
}

/// Of a turn, but with the same context for the frames on each side.
Picture turntable_frame(const Scene& scene, const Request& request) {
  const RenderSettings settings = settings_for(request, scene, kDefaultFrames);
  const PreparedScene set(scene, settings);
  return DecoupledRenderer().render(0, settings, [&](int) -> const RenderContext& { return set.context(); });
}

/// The references' noise is independent, so it averages out of the product.
double rms_error(const Picture& picture, const std::array<Picture, 2>& references) {
  double squares = 0;
  for (size_t i = 0; i < picture.subject.pixels.size(); ++i) {
    const Rgba one = picture.subject.pixels[i] - references[0].subject.pixels[i],
               other = picture.subject.pixels[i] - references[1].subject.pixels[i];
    squares += luminance(one.color) * luminance(other.color) + one.alpha * other.alpha;
  }
  return std::sqrt(std::abs(squares) / static_cast<double>(picture.subject.pixels.size()));
}

TEST(Decoupling, ADraftAndATurntableAreCloseToTheConvergedPicture) {
  const Scene scene = stage(ball_and_block(), {}, 1.5);
  for (const Background::Kind background : {Background::Kind::kOwn, Background::Kind::kTransparent}) {
    Request request{.size = Size{90, 60}, .quality = Quality::kDraft, .background = {background}};
    const RenderSettings draft = settings_for(request, scene);
    const PreparedScene set(scene, draft);
    ASSERT_TRUE(suits_decoupling(set.context()));
    const auto reference = [&](uint32_t seed) {
      return render_scene(
          scene, {.size = draft.size, .samples = 32, .bounces = 12, .seed = seed, .cut_out = draft.cut_out});
    };
    const std::array references{reference(1), reference(2)};
    request.quality = Quality::kGood;
    for (const auto& [picture, most] : {std::pair{render_decoupled(set.context(), draft), 0.025},
                                        {turntable_frame(scene, request), 0.009}}) {
      EXPECT_LT(rms_error(picture, references), most);
      EXPECT_NEAR(mean_color(picture).z / mean_color(references[0]).z, 1, 0.01);
    }
  }
  const Scene glass = stage({.root = scene.root}, {.look = {"glass"}}, 1);
  EXPECT_FALSE(suits_decoupling(PreparedScene(glass, {.size = {8, 8}}).context()));
}

// Gloss is most of what a dark colour reflects, so its ratio to the baseline is far from a pale one's.
TEST(Decoupling, ColoursDoNotFringeTheirNeighbours) {
  const Scene ball = lua_scene(
      "rw.sphere{ material = rw.pbr{ color = rw.checker{ 0.9, {0, 0.02, 0.1} }, roughness = 0.5 } }");
  const Scene scene = stage({.root = ball.root}, {}, 1);
  const RenderSettings settings = settings_for({.size = Size{96, 96}, .decoupled = Decoupled::kOn}, scene);
  const auto reference = [&](uint32_t seed) {
    return render_scene(scene, {.size = settings.size, .samples = 64, .bounces = 12, .seed = seed});
  };
  const Picture picture = render_decoupled(PreparedScene(scene, settings).context(), settings);
  EXPECT_LT(rms_error(picture, {reference(1), reference(2)}), 0.01);
}

TEST(Decoupling, OnRequestItTakesAnyMaterialAndLight) {
  const std::string shapes = "rw.sphere{}, rw.box{ min = {0.6, -1, -0.5}, max = {1.6, 0, 0.5} }";
  const std::string lamps =
      R"(, rw.disk{ center = {0, -1, 0}, radius = 4 }, rw.sun{ direction = {1, -2, -1}, irradiance = 1 },
    rw.sphere{ center = {-1.5, 1, 0}, radius = 0.4, material = rw.diffuse{ emission = 3 } })";
  for (const std::string& contents :
       {shapes + ", material = rw.metal{}", shapes + ", material = rw.glass{ roughness = 0.2 }",
        shapes + ", material = rw.blend{ rw.pbr{ clear_coat = 1, sheen = 0.5 }, rw.diffuse_transmission{} }",
        shapes + lamps}) {
    Scene scene = lua_scene(contents);
    scene.wants_studio = true;
    Session session({.size = Size{90, 60}, .decoupled = Decoupled::kOn}, scene, Session::Kind::kStill);
    ASSERT_TRUE(session.is_decoupled(0));
    const auto reference = [&](uint32_t seed, int samples = 32) {
      return render_scene(stage(scene, {}, 1.5),
                          {.size = {90, 60}, .samples = samples, .bounces = 24, .seed = seed});
    };
    const std::array references{reference(1), reference(2)};
    const Picture picture = session.render(0);
    // It traces 5.5 paths a pixel at most.
    EXPECT_LT(rms_error(picture, references), rms_error(reference(3, 6), references)) << contents;
    EXPECT_NEAR(mean_color(picture).y / (mean_color(references[0]) + mean_color(references[1])).y * 2, 1,
                0.01)
        << contents;
  }
}

TEST(Decoupling, CanBeTurnedOffAndSaysWhenItCannotBeOn) {
  std::vector<std::string> warnings;
  const auto is_decoupled = [&](Decoupled choice, const Scene& scene, std::optional<int> samples = {}) {
    const Request request{.size = Size{8, 8},
                          .quality = Quality::kDraft,
                          .samples = samples,
                          .decoupled = choice,
                          .load = {.warn = [&](const std::string& text) { warnings.push_back(text); }}};
    Session session(request, scene, Session::Kind::kStill);
    return session.is_decoupled(0);
  };
  EXPECT_TRUE(is_decoupled(Decoupled::kAuto, ball_and_block()));
  EXPECT_FALSE(is_decoupled(Decoupled::kOff, ball_and_block()));
  EXPECT_FALSE(is_decoupled(Decoupled::kOn, ball_and_block(), 2));
  EXPECT_FALSE(is_decoupled(
      Decoupled::kOn, lua_scene("rw.environment{}, rw.sphere{ material = rw.diffuse{ alpha = 0.5 } }")));
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("--spp"), testing::HasSubstr("alpha")));
}

TEST(Decoupling, LightFromACameraThatWasElsewhereLowersTheError) {
  constexpr int kFrame = 17;
  const Request request{.size = Size{90, 60}, .motion = {.turns = true}};
  // The gain depends on the lights and the material, so it does not leave those to the studio.
  const auto box = [](double azimuth, double elevation, double width, double height, Color radiance) {
    const Transform axes = Transform::euler_rotation({-elevation, azimuth, 0});
    return SoftBox{{axes.x, axes.y, axes.z}, width, height, radiance};
  };
  Room room = std::get<Room>(studio_lights(kDefaultLighting, {35, 22}, {0.72F, 0.72F, 0.74F}));
  room.soft_boxes.front() = box(-29, 48, 42, 36, {6.9F, 6.75F, 6.45F});
  const Material plastic{{.bsdf = Pbr{.base = {.roughness = 0.33F}}, .color = hex_color(0x5590cc)}};
  const Node model{.material = std::make_shared<Material>(plastic), .children = {ball_and_block().root}};
  Sequence turn({.root = std::make_shared<Node>(model), .environment = room}, {}, request.motion, 1.5, true);
  const Scene scene = turn.frame(kFrame);
  const RenderSettings settings = settings_for(request, scene, turn.frames());
  std::optional<PreparedScene> prepared;
  const auto shot_of = [&](int frame) -> const RenderContext& {
    return prepared.emplace(turn.frame(frame), settings).context();
  };
  const auto reference = [&](uint32_t seed) {
    return render_scene(scene, {.size = settings.size, .samples = 64, .bounces = 12, .seed = seed});
  };
  const std::array references{reference(1), reference(2)};
  ASSERT_NE(turn.frame(kFrame + 1).camera->from, scene.camera->from);
  // Both are filtered alike, so the gain is reprojection's alone. It must be worth more than twice the paths.
  EXPECT_LT(rms_error(DecoupledRenderer().render(kFrame, settings, shot_of), references),
            std::sqrt(0.4) * rms_error(render_decoupled(shot_of(kFrame), settings), references));
}

TEST(Decoupling, AFacetThatIsShadedAsCurvedSharesLightEveryWay) {
  // The facet is the plane z = 0, and its shading leans by 30 degrees.
  const ShadingPoint shading_point{
      {}, {0.5F, 0, std::sqrt(0.75F)}, ShadingPoint::layer_of(Sample::Seen::kSubject), 0.25F};
  const auto kinship_at = [&](Vec3f position) {
    return similarity(shading_point,
                      {position, shading_point.normal, shading_point.layer, shading_point.tilt}, 1);
  };
  EXPECT_NEAR(kinship_at({2, 0, 0}), 1, 1e-4);
  EXPECT_NEAR(kinship_at({0, 2, 0}), 1, 1e-4);
  EXPECT_EQ(kinship_at({0, 1, 3}), 0);
}

TEST(Decoupling, AnEdgeCoversWhatTheTentFilterSays) {
  // A pixel is one unit wide, and the edge is the line y = 0.3 x.
  const Scene scene = lua_scene(R"(camera = rw.camera{ from = {0, 0, 9}, height = 20 }, rw.environment{},
    rw.quad{ corner = {-50, -15, 0}, u = {100, 30, 0}, v = {0, 50, 0}, material = rw.diffuse{} })");
  const Picture picture =
      turntable_frame(scene, {.size = Size{40, 20}, .background = {Background::Kind::kTransparent}});
  // The sum of two tents is a fourth difference of x^4 / 24.
  const auto covered = [](double height) {
    constexpr double kSlope = 0.3;
    double sum = 0;
    for (const int i : {-1, 0, 1}) {
      for (const int j : {-1, 0, 1})
        sum += (i == 0 ? -2 : 1) * (j == 0 ? -2 : 1) * std::pow(std::max(height + i + j * kSlope, 0.0), 4);
    }
    return sum / (24 * square(kSlope));
  };
  for (int y = 0; y < 20; ++y) {
    for (int x = 0; x < 40; ++x)
      EXPECT_NEAR(picture.subject.at(x, y).alpha, covered(9.5 - y - 0.3 * (x - 19.5)), 0.012)
          << x << ", " << y;
  }
}

TEST(Decoupling, TheGroundUnderARimIsDarkThoughNoPixelsMiddleSeesIt) {
  // Between two rows of middles, a third of a pixel of ground shows under a white slab.
  const Scene scene = lua_scene(R"(camera = rw.camera{ from = {0, 30, 30}, height = 16 }, rw.environment{},
    rw.quad{ corner = {-99, 0, 99}, u = {198, 0, 0}, v = {0, 0, -198}, material = rw.diffuse{ catches_shadows = true } },
    rw.box{ min = {-50, 0.45, -50}, max = {50, 0.46, 0}, material = rw.diffuse{ color = 1 } })");
  const Request request{.size = Size{16, 16}};
  const double converged =
      mean_color(render_scene(scene, {.size = *request.size, .samples = 512, .bounces = 24})).x;
  // In pixels' worth of light across the rim.
  EXPECT_NEAR(16 * mean_color(turntable_frame(scene, request)).x, 16 * converged, 0.05);
}

TEST(Decoupling, AFrameOfATurnIsTheSameWhateverCameBeforeIt) {
  const Request request{
      .size = Size{36, 24}, .motion = {.turns = true}, .load = {.warn = [](const std::string&) {}}};
  const auto renderer = [&] {
    return std::make_unique<Session>(request, ball_and_block(), Session::Kind::kFrames);
  };
  const auto in_order = renderer();
  ASSERT_TRUE(in_order->is_decoupled(0));
  for (const int frame : {0, 1, 119}) {
    const std::string bytes = bytes_of_frame(*in_order, frame);
    with_threads(1, [&] { EXPECT_EQ(bytes_of_frame(*renderer(), frame), bytes) << frame; });
  }
}

TEST(Decoupling, ADefaultStillTakesItUnlessItIsLargeOrHairy) {
  const auto is_decoupled = [](const Scene& scene, Size size) {
    return Session({.size = size}, scene, Session::Kind::kStill).is_decoupled(0);
  };
  EXPECT_TRUE(is_decoupled(ball_and_block(), {1920, 1080}));
  EXPECT_FALSE(is_decoupled(ball_and_block(), {3840, 2160}));
  EXPECT_FALSE(is_decoupled(lua_scene("rw.environment{}, rw.curve{ radius = 0.1, points = {{0, 0, 0}, {0, 1, "
                                      "0}, {1, 1, 0}, {1, 2, 0}} }"),
                            {64, 64}));
}

TEST(Decoupling, AStillThatWasBegunOnAFilmIsFinishedThere) {
  SchedulerState begun;
  const Picture whole =
      Session({.size = Size{32, 32}, .decoupled = Decoupled::kOff}, ball_and_block(), Session::Kind::kStill)
          .render(0, {.on_pause = [&](SchedulerState& state, bool) { begun = state; },
                      .interval = std::chrono::hours(1)});
  const Picture resumed =
      Session({.size = Size{32, 32}}, ball_and_block(), Session::Kind::kStill).render(0, {.resume = [&] {
                                                                                        return begun;
                                                                                      }});
  EXPECT_EQ(std::memcmp(resumed.subject.pixels.data(), whole.subject.pixels.data(),
                        whole.subject.pixels.size() * sizeof(Rgba)),
            0);
}

TEST(Decoupling, ItIsNotForPicturesThatAreToKeepTheirNoise) {
  const RenderSettings settings = settings_for({.quality = Quality::kDraft, .denoises = false}, {});
  EXPECT_FALSE(settings.denoise || settings.decoupled || settings.raw);
}

}  // namespace
}  // namespace raywright
