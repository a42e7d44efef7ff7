#include "studio/studio.h"

#include <gtest/gtest.h>

#include "material/presets.h"
#include "scene/placement.h"
#include "support/shapes.h"
#include "support/staging.h"
#include "support/statistics.h"

namespace raywright {
namespace {

/// Where points fall in the picture, which runs from -1 to 1 each way.
Bounds3d projected(const std::vector<Vec3d>& points, const Camera& camera, double aspect) {
  const double half_height = std::tan(radians(camera.fov / 2));
  Bounds3d box;
  for (const Vec3d point : points) {
    const Vec3d local = camera_axes(camera).to_local(point - camera.from);
    box.extend(
        Vec3d{local.x / (-local.z * half_height * aspect), local.y / (-local.z * half_height), -local.z});
  }
  return box;
}

TEST(Framing, AnyCloudIsCentredWholeAndLarge) {
  Random random(8);
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3d stretch{std::pow(10, random.between(-2, 0)), std::pow(10, random.between(-2, 0)), 1};
    std::vector<Vec3d> points(20);
    for (Vec3d& point : points) point = random_direction(random) * stretch + Vec3d{1e4, 0, -3e3};
    const auto reach = [&](Vec3d direction) {
      return dot(std::ranges::max(points, {}, [&](Vec3d point) { return dot(point, direction); }), direction);
    };
    const double aspect = std::pow(3, random.between(-1, 1));
    const ViewAngles view{random.between(20, 160), trial == 0 ? 90 : random.between(-90, 90)};
    const Bounds3d box = projected(points, frame(reach, view, aspect), aspect);
    EXPECT_GT(box.lower.z, 0);
    EXPECT_NEAR(std::max(box.size().x, box.size().y) / 2, 0.84, 0.005);
    EXPECT_LT(std::hypot(box.center().x, box.center().y), 0.01);
  }
}

Scene tower(Axis up) {
  return {.root = place(cube_mesh(), {}, Transform::scaling({1, 2, 5})), .up = up};
}

TEST(Studio, StandsTheModelUprightOnItsGround) {
  const Scene studio = stage(tower(Axis::kZ), {}, 1);
  ASSERT_EQ(studio.root->children.size(), 2U);
  EXPECT_EQ(Outline(studio.root->children[0]).bounds().size(), (Vec3d{2, 10, 4}));
  EXPECT_NEAR(Outline(studio.root->children[1]).bounds().upper.y, -5, 0.002);
  EXPECT_EQ(Outline(stage(tower(Axis::kZ), {.up = Axis::kX, .ground = false}, 1).root).bounds().size().y, 2);
}

TEST(Studio, HasNoGroundWhenSeenFromBelow) {
  EXPECT_EQ(Outline(stage(tower(Axis::kY), {.view = ViewAngles{0, -60}}, 1).root).bounds().size().x, 2);
}

TEST(Studio, AimsAtATargetGivenInTheModelsOwnAxes) {
  EXPECT_EQ(stage(tower(Axis::kZ), {.target = Vec3d{1, 2, 5}}, 1).camera->to, (Vec3d{1, 5, -2}));
}

TEST(Studio, TurnsAScenesOwnCameraUprightWithIt) {
  Scene scene = tower(Axis::kZ);
  scene.camera = Camera{.from = {0, -9, 3}, .up = {0, 0, 1}};
  const Camera camera = *stage(scene, {}, 1).camera;
  EXPECT_EQ(camera.from, (Vec3d{0, 3, 9}));
  EXPECT_EQ(camera.up, (Vec3d{0, 1, 0}));
}

TEST(Studio, OrbitsACameraAboutItsOwnUpAndThenPans) {
  Scene scene = tower(Axis::kY);
  scene.camera = Camera{.from = {0, -9, 0}, .up = {0, 0, 1}};
  const auto eye = [&](const StudioOptions& options) { return stage(scene, options, 1).camera->from; };
  EXPECT_LT(length(eye({.orbit = {90, 0}}) - Vec3d{9, 0, 0}), 1e-12);
  EXPECT_LT(length(eye({.orbit = {90, 30}, .pan = {1, 2, 3}}) - Vec3d{1 + 4.5 * std::sqrt(3), 2, 7.5}),
            1e-12);
}

TEST(Studio, OrbitsTheSubjectIfTheCameraAimsAtThinAir) {
  Scene scene = tower(Axis::kY);
  scene.camera = Camera{.from = {0, 1, 20}, .to = {0, 1, 19}};
  EXPECT_LT(length(stage(scene, {.orbit = {180, 0}}, 1).camera->from - Vec3d{0, 1, -20}), 1e-12);
}

TEST(Studio, BearingsSpanThePictureInTheModelsOwnAxes) {
  Scene scene = tower(Axis::kZ);
  scene.camera = Camera{.from = {0, -8, 8}, .up = {0, 0, 1}, .fov = 90};
  Studio stage(scene, {.zoom = 3, .orbit = {0, -45}}, 1);
  stage(scene);
  const OrbitFrame orbit_frame = stage.orbit_frame();
  const double height = 16 * std::numbers::sqrt2;
  EXPECT_LT(length(orbit_frame.right - Vec3d{height, 0, 0}), 1e-12);
  EXPECT_LT(length(orbit_frame.up - Vec3d{0, 0, height}), 1e-12);
  EXPECT_NEAR(orbit_frame.elevation, 45, 1e-12);
}

TEST(Studio, HoldsPlasticToWhatItCanReflect) {
  const auto shown = [](const char* preset, Color color) {
    return preset_material({preset, color}, 1).real_color();
  };
  EXPECT_EQ(shown("plastic", Color::all(1)), Color::all(0.8F));
  EXPECT_EQ(shown("plastic", {1, 0.5F, 0}), (Color{0.74F, 0.37F, 0}));
  EXPECT_EQ(shown("plastic", {0.4F, 0.2F, 0}), (Color{0.4F, 0.2F, 0}));
  EXPECT_EQ(shown("plastic", {}), Color::all(0.016F));
  EXPECT_EQ(shown("chrome", Color::all(1)), Color::all(1));
}

TEST(Studio, KeepsTheModelsMaterialUnlessOneIsAskedFor) {
  const auto name = [](const StudioOptions& options) {
    const Scene studio = stage(tower(Axis::kY), options, 1);
    const Node& subject = *studio.root->children.front();
    return Placement{}.of(subject).of(*subject.children.front()).material->name;
  };
  EXPECT_EQ(name({}), "");
  EXPECT_EQ(name({.look = {"gold"}}), "gold");
}

}  // namespace
}  // namespace raywright
