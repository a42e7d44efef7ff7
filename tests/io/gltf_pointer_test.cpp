// KHR_animation_pointer.
#include <numbers>

#include "compile/compile.h"
#include "io/gltf_test.h"
#include "scene/animation.h"
#include "scene/sameness.h"
#include "support/textures.h"

namespace raywright {
namespace {

class GltfPointer : public GltfTest {
 protected:
  GltfPointer() { file_.set("/extensionsRequired", R"(["KHR_animation_pointer"])"); }

  void animate(const std::string& pointer, const std::string& type, const std::vector<float>& values,
               size_t animation = 0) {
    file_.animate_pointer(animation, pointer, file_.add(type, values));
  }

  Scene frame(double seconds) { return scene().animation->scene_at(seconds); }
  static MaterialPtr material_in(const Scene& scene) { return meshes_in(scene).at(0)->materials.at(0); }
};

TEST_F(GltfPointer, MovesNodesAndSetsOneWeightAtATime) {
  file_.set("@/targets/0/POSITION", file_.add<float>("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0}));
  file_.set("@/targets/1/POSITION", file_.add<float>("VEC3", {0, 0, 8, 0, 0, 0, 0, 0, 0}));
  file_.set("/meshes/0/weights", "[1, 0]");
  animate("/nodes/0/weights/1", "SCALAR", {0, 1});
  animate("/nodes/0/translation", "VEC3", {0, 0, 0, 8, 0, 0});
  animate("/nodes/0/rotation", "VEC4", {0, 0, 0, 1, 0, 0, std::numbers::sqrt3_v<float> / 2, 0.5});
  const Polygon corners = corners_in(frame(0.25));
  EXPECT_THAT(corners.at(0), at_point(2, 0, 6));
  EXPECT_THAT(corners.at(1), at_point(2 + std::numbers::sqrt3 / 2, 0.5, 0));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(GltfPointer, ShowsAndHidesNodesWithAllUnderThem) {
  file_.set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "directional"})");
  file_.set("/nodes/1", R"({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}})");
  file_.set("/nodes/2", R"({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file_.animate_pointer(0, "/nodes/1/extensions/KHR_node_visibility/visible",
                        file_.add<uint8_t>("SCALAR", {0, 7}), "STEP");
  const Scene first = scene();
  for (const double seconds : {0.5, 1.0, 0.0}) {
    const Scene later = first.animation->scene_at(seconds);
    EXPECT_EQ(meshes_in(later).size(), seconds < 1 ? 1U : 2U);
    EXPECT_EQ(later.lights.size(), seconds < 1 ? 0U : 1U);
  }
}

TEST_F(GltfPointer, AFrameIsWhatAFileWithItsValuesGives) {
  file_.add_texture({{255, 0, 0}, {0, 0, 255}});
  material(R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
    "extensions": {"KHR_texture_transform": {}}}}, "extensions": {"KHR_materials_clearcoat": {}}})");
  GltfFile still = file_;
  const std::string base = "/materials/0/pbrMetallicRoughness/";
  const std::string transform = base + "baseColorTexture/extensions/KHR_texture_transform/";
  const auto change = [&](const std::string& pointer, const std::string& type,
                          const std::vector<float>& values, std::string_view halfway) {
    animate(pointer, type, values);
    still.set(pointer, halfway);
  };
  change(base + "baseColorFactor", "VEC4", {1, 0, 0, 1, 0, 1, 0, 0.5}, "[0.5, 0.5, 0, 0.75]");
  change(base + "metallicFactor", "SCALAR", {0, 1}, "0.5");
  change(transform + "offset", "VEC2", {0, 0, 1, 2}, "[0.5, 1]");
  change(transform + "rotation", "SCALAR", {0, 3}, "1.5");
  change("/materials/0/alphaCutoff", "SCALAR", {0, 0.5}, "0.25");
  change("/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor", "SCALAR", {1, 0}, "0.5");
  const Scene first = scene(), expected = load("b.glb", still.glb());
  EXPECT_FALSE(are_alike(first, expected));
  EXPECT_TRUE(are_alike(first.animation->scene_at(0.5), expected));
  EXPECT_TRUE(are_alike(first.animation->scene_at(0), first));
}

TEST_F(GltfPointer, AGlowThatStartsDarkHasItsMap) {
  file_.add_texture({{255, 0, 0}});
  material(R"({"emissiveTexture": {"index": 0}})");
  animate("/materials/0/emissiveFactor", "VEC3", {0, 0, 0, 1, 1, 1});
  EXPECT_FALSE(material_in(scene())->emits());
  const Scene lit = frame(1);
  EXPECT_THAT(image_of(*material_in(lit), material_in(lit)->emission).pixels, ElementsAre(Rgba8{255, 0, 0}));
  EXPECT_FALSE(meshes_in(lit).at(0)->uvs.empty());
}

TEST_F(GltfPointer, FramesShareImagesAndBvhs) {
  file_.add_texture({{255, 0, 0}});
  material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  std::vector<uint8_t> corners(size_t{3} * 300);
  for (size_t i = 0; i < corners.size(); ++i) corners[i] = i % 3;
  file_.set("@/indices", file_.add("SCALAR", corners));
  animate("/materials/0/pbrMetallicRoughness/roughnessFactor", "SCALAR", {0, 1});
  const Scene first = scene(), later = first.animation->scene_at(1);
  const MaterialPtr smooth = material_in(first), rough = material_in(later);
  EXPECT_EQ(pbr_of(*smooth).base.roughness, 0);
  EXPECT_EQ(pbr_of(*rough).base.roughness, 1);
  EXPECT_EQ(&image_of(*smooth, smooth->color), &image_of(*rough, rough->color));
  EXPECT_EQ(first.animation->scene_at(2).root, later.root);

  CompiledWorld world = compile_moving(first, {});
  const NodeRef bvh = world.world.geometry.instances.front().root;
  world = compile_moving(later, {}, std::move(world));
  EXPECT_EQ(world.world.geometry.instances.front().root, bvh);
}

TEST_F(GltfPointer, ChangesCamerasAndLightsInAnimationsThatPlayTogether) {
  file_.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1}})");
  file_.set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "spot", "spot": {}})");
  file_.set(
      "/nodes/1",
      R"({"camera": 0, "translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  animate("/cameras/0/perspective/yfov", "SCALAR", {0.5, 1.5}, 0);
  animate("/extensions/KHR_lights_punctual/lights/0/intensity", "SCALAR", {0, 1000}, 1);
  animate("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", "SCALAR", {0.5, 1}, 1);
  animate("/cameras/0/perspective/yfov", "SCALAR", {2, 2}, 2);
  options_.camera = "1";
  EXPECT_THAT(scene().lights, IsEmpty());
  const Scene early = frame(0.25);
  EXPECT_NEAR(radians(early.camera.value().fov), 0.75, 1e-9);
  const auto spot = std::get<PointLight>(early.lights.at(0));
  EXPECT_NEAR(radians(spot.angle), 0.625, 1e-9);
  EXPECT_FLOAT_EQ(4 * spot.intensity.x, std::get<PointLight>(frame(1).lights.at(0)).intensity.x);
}

TEST_F(GltfPointer, ThatLeadsToNothingCostsAWarning) {
  material(R"({"name": "paint", "pbrMetallicRoughness": {}})");
  const GltfFile plain = file_;
  for (const char* pointer : {"/materials/4/alphaCutoff", "/materials/0/normalTexture/scale",
                              "/materials/0/name", "/materials/0/pbrMetallicRoughness", "/materials/0",
                              "/nodes/4/scale", "/nodes/0/weights/0", "/accessors/0/count", "/"}) {
    file_ = plain;
    animate(pointer, "SCALAR", {0, 1});
    EXPECT_EQ(scene().animation, nullptr) << pointer;
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr("animations of properties"))) << pointer;
  }
  file_ = plain;
  animate("/materials/0/emissiveFactor", "VEC2", {0, 0, 1, 1});
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("materials[0].emissiveFactor must have 3 numbers"));
}

}  // namespace
}  // namespace raywright
