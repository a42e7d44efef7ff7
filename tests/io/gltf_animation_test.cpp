#include <numbers>

#include "io/gltf_test.h"
#include "scene/animation.h"
#include "scene/contents.h"

namespace raywright {
namespace {

Vec3d corner_at(const Scene& scene, double seconds, size_t corner) {
  return corners_in(scene.animation->scene_at(seconds)).at(corner);
}

TEST_F(GltfTest, KeysHoldOrBlendAndTheEndsHold) {
  EXPECT_EQ(scene().animation, nullptr);
  file_.animate(0, 0, "translation", "LINEAR", {1, 3}, {2, 0, 0, 6, 0, 0});
  file_.animate(0, 0, "scale", "STEP", {0, 2, 4}, {1, 1, 1, 1, 5, 1, 0, 0, 0});
  const Scene first = scene();
  EXPECT_EQ(first.animation->seconds, 4);
  EXPECT_THAT(corners_in(first).at(2), at_point(2, 1, 0));
  EXPECT_THAT(corner_at(first, 3.5, 2), at_point(6, 5, 0));
  EXPECT_THAT(corner_at(first, 2, 2), at_point(4, 5, 0));
  EXPECT_THAT(corners_in(first.animation->scene_at(4)), IsEmpty());
  EXPECT_THAT(corner_at(first, 1.5, 2), at_point(3, 1, 0));
}

TEST_F(GltfTest, RotationsTakeTheShortArcAtEvenSpeed) {
  // 120 degrees about z, written as the far one of its two quaternions.
  file_.animate(0, 0, "rotation", "LINEAR", {0, 4},
                {0, 0, 0, 1, 0, 0, -std::numbers::sqrt3_v<float> / 2, -0.5});
  EXPECT_THAT(corner_at(scene(), 1, 1), at_point(std::numbers::sqrt3 / 2, 0.5, 0));
}

TEST_F(GltfTest, ASplineReproducesACubic) {
  // x = t³, between t = 1 and 3.
  file_.animate(0, 0, "translation", "CUBICSPLINE", {1, 3},
                {9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9});
  EXPECT_THAT(corner_at(scene(), 1.5, 0), at_point(1.5 * 1.5 * 1.5, 0, 0));
}

TEST_F(GltfTest, MorphsTakeTheWeightsOfTheMeshTheNodeOrTheTrack) {
  file_.set("@/targets/0/POSITION", file_.add<float>("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0}));
  file_.set("@/targets/1/POSITION", file_.add<float>("VEC3", {0, 2, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(corners_in(scene()).at(0), at_point(0, 0, 0));
  file_.set("/meshes/0/weights", "[0.25, 0]");
  EXPECT_THAT(corners_in(scene()).at(0), at_point(0, 0, 1));
  file_.set("/nodes/0/weights", "[0.5, -1]");
  EXPECT_THAT(corners_in(scene()).at(0), at_point(0, -2, 2));
  file_.animate(0, 0, "weights", "LINEAR", {0, 1}, {1, 0, 0, 1});
  EXPECT_THAT(corner_at(scene(), 0.25, 0), at_point(0, 0.5, 3));
}

TEST_F(GltfTest, JointsAloneMoveASkin) {
  file_.set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
    {"children": [2]}, {"translation": [1, 0, 0]}])");
  file_.set("@/attributes/NORMAL", file_.add<float>("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1}));
  file_.set("@/attributes/JOINTS_0", file_.add<uint8_t>("VEC4", {0, 7, 7, 7, 0, 1, 0, 0, 1, 0, 0, 0}));
  file_.set("@/attributes/WEIGHTS_0", file_.add<float>("VEC4", {1, 0, 0, 0, 2, 2, 0, 0, 1, 0, 0, 0}));
  file_.set("/skins/0/inverseBindMatrices",
            file_.add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,  //
                                      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}));
  file_.set("/skins/0/joints", "[1, 2]");
  file_.animate(0, 2, "rotation", "STEP", {0, 1}, {0, 0, 0, 1, 1, 0, 0, 1});
  file_.animate(0, 2, "translation", "STEP", {0, 1}, {1, 0, 0, 1, 0, 2});
  const Scene first = scene();
  EXPECT_THAT(corners_in(first), ElementsAre(at_point(0, 0, 0), at_point(1, 0, 0), at_point(0, 1, 0)));
  EXPECT_EQ(first.animation->scene_at(0.5).root, first.root);
  const Scene bent = first.animation->scene_at(1);
  EXPECT_THAT(corners_in(bent), ElementsAre(at_point(0, 0, 0), at_point(1, 0, 1), at_point(0, 0, 3)));
  EXPECT_THAT(to_double(meshes_in(bent).at(0)->normals.values.at(2)), at_point(0, -1, 0));

  EXPECT_THAT(refusal("a.glb", file_.set("/skins/0/joints", "[1]").glb()), HasSubstr("joint index 1"));
}

TEST_F(GltfTest, FramesShareWhatDoesNotChange) {
  file_.set("/nodes/1/mesh", 0);
  file_.animate(0, 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 0});
  const Scene first = scene(), later = first.animation->scene_at(0.5);
  EXPECT_EQ(meshes_in(later), meshes_in(first));
  EXPECT_NE(later.root->children.at(0), first.root->children.at(0));
  EXPECT_EQ(later.root->children.at(1), first.root->children.at(1));
  EXPECT_THAT(corners_in(first).at(0), at_point(0, 0, 0));
}

TEST_F(GltfTest, CamerasAndLightsGoWithTheirNodes) {
  file_.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1}})");
  file_.set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point", "intensity": 1000})");
  file_.set("/nodes/1", R"({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file_.animate(0, 1, "translation", "LINEAR", {0, 1}, {0, 0, 2, 0, 0, 4});
  options_.camera = "1";
  const Scene first = scene(), later = first.animation->scene_at(0.5);
  EXPECT_THAT(later.camera.value().from, at_point(0, 0, 3));
  EXPECT_THAT(std::get<PointLight>(later.lights.at(0)).position, at_point(0, 0, 3));
  EXPECT_EQ(std::get<PointLight>(later.lights[0]).intensity,
            std::get<PointLight>(first.lights.at(0)).intensity);
}

TEST_F(GltfTest, AnimationsOfOtherNodesPlayTogetherUnlessOneIsChosen) {
  file_.set("/nodes/1/mesh", 0);
  file_.animate(0, 0, "translation", "STEP", {0}, {1, 0, 0});
  file_.animate(1, 0, "translation", "STEP", {0}, {2, 0, 0});
  file_.animate(2, 1, "translation", "STEP", {0}, {3, 0, 0});
  file_.set("/animations/1/name", R"("Walk")");
  EXPECT_THAT(scene().contents->animations, ElementsAre("1", "Walk", "3"));
  const auto places = [&](std::optional<std::string> animation) {
    options_.animation = std::move(animation);
    const Polygon corners = corners_in(scene());
    return std::array{corners.at(0).x, corners.at(3).x};
  };
  EXPECT_THAT(places({}), ElementsAre(1, 3));
  EXPECT_THAT(places("Walk"), ElementsAre(2, 0));
  EXPECT_THAT(places("3"), ElementsAre(0, 3));
  EXPECT_THAT(places("none"), ElementsAre(0, 0));
  options_.animation = "Wolk";
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("did you mean 'Walk'"));
}

TEST_F(GltfTest, BadKeysAreRefused) {
  GltfFile backwards = file_;
  backwards.animate(0, 0, "scale", "LINEAR", {1, 0}, {1, 1, 1, 2, 2, 2});
  EXPECT_THAT(refusal("a.glb", backwards.glb()), HasSubstr("samplers[0].input must be times that rise"));
  file_.animate(0, 0, "scale", "CUBICSPLINE", {0, 1}, {1, 1, 1, 2, 2, 2});
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("samplers[0].output has 2 elements, and needs 6"));
}

}  // namespace
}  // namespace raywright
