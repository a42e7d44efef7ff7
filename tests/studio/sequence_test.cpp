#include "studio/sequence.h"

#include <gtest/gtest.h>

#include "compile/compile.h"
#include "scene/animation.h"
#include "scene/placement.h"
#include "support/rendering.h"
#include "support/shapes.h"

namespace raywright {
namespace {

Scene plank(const Transform& pose = {}) {
  return {.root = place(cube_mesh(), {},
                        pose * Transform::translation({7, 1, 0}) * Transform::scaling({4, 0.5, 1}))};
}

/// The widest that the model gets over all frames, as a share of the picture; over 1 if it is ever cropped.
double widest_reach(Sequence& sequence) {
  double most = 0;
  for (int frame = 0; frame < sequence.frames(); ++frame) {
    const Scene scene = sequence.frame(frame);
    const View view = compile_view(*scene.camera, {200, 100}, {});
    for_each_placement(*scene.root->children.front(), [&](const Placement& part) {
      for (const Vec3d corner : std::get<MeshPtr>(*part.shape)->positions) {
        const Vec2f seen = view.project(to_float(part.to_world.point(corner)), {})->place;
        most = std::max<double>({most, std::abs(seen.x / 100 - 1), std::abs(seen.y / 50 - 1)});
      }
    });
  }
  return most;
}

TEST(Sequence, OneFramingHoldsEveryFrameAndNoMore) {
  Scene hopping = plank();
  hopping.animation =
      std::make_shared<Animation>(Animation{2, {}, [](double t) {
                                              return plank(Transform::translation({0, 9 * t * (2 - t), 0}));
                                            }});
  for (const auto& [scene, motion] : std::initializer_list<std::pair<Scene, MotionOptions>>{
           {plank(), {.turns = true}},
           {plank(), {.turns = true, .axis = Vec3d{1, 1, 1}, .center = Vec3d{}}},
           {plank(), {.frames = 20, .explodes = true, .pieces = 6}},
           {hopping, {}}}) {
    Sequence sequence(scene, {}, motion, 2, true);
    EXPECT_NEAR(widest_reach(sequence), 0.84, 0.01);
  }
}

TEST(Sequence, GoingRoundAModelLooksLikeTurningItUnderTheSameLights) {
  Image<Color> sky({16, 8}, Color::all(0.1F));
  sky.at(5, 2) = Color::all(60);
  Scene scene = plank(Transform::translation({-6, 0, 0}));
  scene.wants_studio = false;
  scene.camera = Camera{.from = {3, 9, 14}};
  scene.lights = {PointLight{.position = {-5, 4, 3}, .intensity = Color::all(30)},
                  Sun{.direction = {-1, -1, -2}, .irradiance = {1, 0, 0}}};
  scene.environment = EnvironmentMap{std::make_shared<Image<Color>>(sky)};
  Sequence turning(scene, {}, {.frames = 6, .turns = true}, 1, true);
  EXPECT_FALSE(turning.moves_shapes());
  turning.frame(0);
  scene.root = group_of({scene.root}, Transform::rotation({0, 1, 0}, 60));

  const RenderSettings settings{.size = {12, 12}, .method = MethodKind::kWhitted, .samples = 1, .bounces = 1};
  const Picture orbited = render_scene(turning.frame(1), settings), turned = render_scene(scene, settings);
  for (size_t i = 0; i < turned.subject.pixels.size(); ++i)
    EXPECT_LT(length(orbited.subject.pixels[i].color - turned.subject.pixels[i].color),
              0.03 * (1 + length(turned.subject.pixels[i].color)))
        << i;
}

TEST(Sequence, AnAnimationsFramesComeAtItsOwnRateOrAreFittedToACount) {
  std::vector<double> times;
  Scene scene = plank();
  scene.camera = Camera{};
  scene.wants_studio = false;
  scene.animation = std::make_shared<Animation>(Animation{0.1, 30, [&, still = scene](double t) {
                                                            times.push_back(t);
                                                            return still;
                                                          }});
  for (const MotionOptions& motion :
       {MotionOptions{}, MotionOptions{.fps = 20}, MotionOptions{.frames = 4}}) {
    Sequence sequence(scene, {}, motion, 1, true);
    for (int frame = 0; frame < sequence.frames(); ++frame) sequence.frame(frame);
  }
  EXPECT_EQ(times, (std::vector{1.0 / 30, 2.0 / 30, 0.05, 0.025, 0.05, 0.75 * 0.1}));
}

}  // namespace
}  // namespace raywright
