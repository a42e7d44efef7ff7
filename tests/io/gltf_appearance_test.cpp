#include <numbers>

#include "compile/materials.h"
#include "io/gltf_test.h"
#include "kernel/vertex.h"
#include "scene/contents.h"
#include "support/rendering.h"
#include "support/textures.h"

namespace raywright {
namespace {

/// What is seen of the triangle at (0.25, 0.25).
Vec3d glow_of_triangle(Scene scene, MethodKind method) {
  scene.camera = Camera{.from = {0.25, 0.25, 1}, .to = {0.25, 0.25, 0}, .height = 0.01};
  RenderSettings settings;
  settings.size = {2, 2};
  settings.method = method;
  return mean_color(render_scene(scene, settings));
}

TEST_F(GltfTest, MaterialsHaveTheFormatsDefaultsAndItsExtensions) {
  const Material plain = material("{}");
  EXPECT_EQ(std::tuple(plain.color.value, pbr_of(plain).base.metallic.value,
                       pbr_of(plain).base.roughness.value, plain.uses_alpha),
            std::tuple(Color::all(1), 1, 1, false));
  const Material rich = material(R"({"alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0],
    "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.75], "metallicFactor": 0, "roughnessFactor": 7},
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_ior": {"ior": 2},
      "KHR_materials_transmission": {"transmissionFactor": 0.5},
      "KHR_materials_volume": {"thicknessFactor": 9, "attenuationDistance": 2, "attenuationColor": [1, 0.25, 0]},
      "KHR_materials_specular": {"specularFactor": 0.25, "specularColorFactor": [0, 2, 0]},
      "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.125},
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.375}}})");
  EXPECT_EQ(std::tuple(rich.color.value, pbr_of(rich).base.metallic.value, pbr_of(rich).base.roughness.value,
                       rich.ior),
            std::tuple(kRed, 0, 1, 2));
  EXPECT_EQ(std::tuple(rich.uses_alpha, rich.alpha.value, rich.alpha_cutoff), std::tuple(true, 0.75, 0.5));
  EXPECT_EQ(rich.emission.value, (Color{4, 2, 0}));
  EXPECT_EQ(std::tuple(pbr_of(rich).transmission.value, pbr_of(rich).solid, rich.interior.absorption.x),
            std::tuple(0.5, true, 0));
  EXPECT_FLOAT_EQ(std::exp(-2 * rich.interior.absorption.y), 0.25F);
  EXPECT_TRUE(is_finite(rich.interior.absorption));
  EXPECT_EQ(std::tuple(pbr_of(rich).base.specular.value, pbr_of(rich).base.specular_color.value),
            std::tuple(0.25, kGreen * 2));
  EXPECT_EQ(std::tuple(pbr_of(rich).sheen.value, pbr_of(rich).sheen_roughness.value),
            std::tuple(kBlue, 0.125));
  EXPECT_EQ(std::tuple(pbr_of(rich).clear_coat.value, pbr_of(rich).clear_coat_roughness.value),
            std::tuple(1, 0.375));
}

TEST_F(GltfTest, AVariantReplacesTheMaterialsThatItMaps) {
  file_.set("/extensions/KHR_materials_variants/variants", R"([{"name": "plain"}, {"name": "navy"}])")
      .set("/materials/1", R"({"name": "blue"})")
      .set("@/extensions/KHR_materials_variants/mappings", R"([{"material": 1, "variants": [1]}])");
  for (const auto& [variant, name] : {std::pair("plain", "own"), {"navy", "blue"}, {"2", "blue"}}) {
    options_.variant = variant;
    EXPECT_EQ(material(R"({"name": "own"})").name, name);
  }
  options_.variant = "nvy";
  EXPECT_THAT([&] { material("{}"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("did you mean 'navy'")));
}

TEST_F(GltfTest, GlossinessBecomesRoughness) {
  file_.add_texture({{10, 20, 30, 102}});
  const Material old = material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
    "specularFactor": [1, 0.5, 0], "glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}})");
  EXPECT_NEAR(pbr_of(old).base.specular_color.value.y * square((old.ior - 1) / (old.ior + 1)), 0.5, 0.005);
  EXPECT_EQ(pbr_of(old).base.metallic.value, 0);
  EXPECT_FLOAT_EQ(value_at(old, pbr_of(old).base.roughness), 0.8F);
  EXPECT_EQ(image_of(old, pbr_of(old).base.specular_color).at(0, 0).g, 20);
}

TEST_F(GltfTest, TextureTransformsAreThoseOfTheFormatWithVTurnedOver) {
  file_.add_texture({{}});
  file_.set("/samplers/0", R"({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728})")
      .set("/textures/0/sampler", 0);
  const Material bent = material(R"({"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
    {"offset": [0.25, 0.5], "rotation": 1.5707963267948966, "scale": [2, 3]}}}})");
  const TextureLayout layout = layout_of(bent, bent.normal_map);
  const auto in_image = [&](size_t corner) {
    const Vec2f uv = mesh().uvs.values.at(corner), place = layout.origin + layout.u * uv.x + layout.v * uv.y;
    return Vec3d{place.x, 1 - place.y, 0};
  };
  EXPECT_THAT(in_image(0), at_point(0.25, 0.5, 0));
  EXPECT_THAT(in_image(1), at_point(0.25, -1.5, 0));
  EXPECT_THAT(in_image(2), at_point(3.25, 0.5, 0));
  EXPECT_EQ(std::tuple(layout.wrap_u, layout.wrap_v, layout.nearest),
            std::tuple(TextureLayout::Wrap::kClamp, TextureLayout::Wrap::kMirror, true));
}

TEST_F(GltfTest, AMapOnSecondCoordinatesReachesThePicture) {
  file_.add_texture({{255, 0, 0}, {0, 255, 0}});
  file_.set("@/attributes/TEXCOORD_3", file_.add<float>("VEC2", {0.75, 0, 0.75, 0, 0.75, 0}));
  material(R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 3},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  ASSERT_FALSE(mesh().second_uvs.empty());
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kZBuffer})
    EXPECT_THAT(glow_of_triangle(scene(), method), at_point(0, 1, 0));
}

TEST_F(GltfTest, AnUnlitSurfaceShowsItsColourWhateverTheLight) {
  material(R"({"pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 1]},
    "extensions": {"KHR_materials_unlit": {}}})");
  file_.set("@/attributes/COLOR_0", file_.add<float>("VEC3", {1, 1, 0.5, 1, 1, 0.5, 1, 1, 0.5}));
  Scene lit = scene();
  lit.environment = Room::plain(Color::all(1));
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kLight, MethodKind::kPhoton,
                                  MethodKind::kRadiosity, MethodKind::kWhitted, MethodKind::kZBuffer})
    EXPECT_THAT(glow_of_triangle(lit, method), at_point(0.25, 0.5, 0.375)) << static_cast<int>(method);
}

TEST_F(GltfTest, OfOneSidedSheetsTheCameraSeesTheFrontsEvenInAMirroredNode) {
  file_.add<uint8_t>("SCALAR", {0, 2, 1});
  file_.set("/materials", R"([
    {"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}},
    {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}])");
  file_.set("@/material", 0).set("/meshes/1", R"({"primitives": [
    {"attributes": {"POSITION": 0}, "indices": 1, "material": 1}]})");
  file_.set("/nodes/1/mesh", 1);
  for (const char* place : {"[0, 0, 0]", "[0, 0, 0.5]"}) {
    file_.set("/nodes/1/translation", place);
    EXPECT_THAT(glow_of_triangle(scene(), MethodKind::kRaycast), at_point(0, 1, 0));
  }
  file_.set("/nodes/1/scale", "[1, 1, -1]");
  EXPECT_THAT(glow_of_triangle(scene(), MethodKind::kRaycast), at_point(1, 0, 0));
  file_.set("/nodes/1/scale", "null").set("/materials/1/doubleSided", "true");
  EXPECT_THAT(glow_of_triangle(scene(), MethodKind::kRaycast), at_point(1, 0, 0));
}

TEST_F(GltfTest, ImagesAreSharedAndABadOneCostsAWarning) {
  file_.add_texture({{}});
  file_.add_texture({{}, {}}, ImageFormat::kWebp);
  file_.set("/textures/0/extensions/EXT_texture_webp/source", 1);
  file_.set("/images/2/uri", R"("lost.png")").set("/textures/2/source", 2);
  const Material loaded = material(R"({"normalTexture": {"index": 1}, "emissiveFactor": [1, 1, 1],
    "emissiveTexture": {"index": 2},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}}})");
  EXPECT_EQ(image_of(loaded, loaded.color).size.width, 2);
  EXPECT_EQ(&image_of(loaded, loaded.color), &image_of(loaded, loaded.normal_map));
  EXPECT_EQ(loaded.emission.value, Color{});
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("'lost.png' is missing")));
}

TEST_F(GltfTest, LightsHaveTheirPlacesConesAndStrengths) {
  file_.set("/nodes/1", R"({"translation": [0, 0, 10], "rotation": [0, 1, 0, 0],
    "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file_.set("/nodes/2/extensions/KHR_lights_punctual/light", 1);
  const std::string place = "/extensions/KHR_lights_punctual/lights";
  file_.set(place, R"([{"type": "spot", "intensity": 20, "color": [1, 0, 0],
    "spot": {"innerConeAngle": 0.25, "outerConeAngle": 1}}, {"type": "directional"}])");
  const auto spot = std::get<PointLight>(scene().lights.at(0));
  EXPECT_EQ(spot.intensity, kRed * 20);
  EXPECT_THAT(spot.position, at_point(0, 0, 10));
  EXPECT_THAT(spot.direction, at_point(0, 0, 1));
  EXPECT_NEAR(spot.angle, 180 / std::numbers::pi, 1e-9);
  EXPECT_EQ(spot.softness, 0.75);
  file_.set(place + "/1/intensity", 683);
  EXPECT_EQ(std::get<Sun>(scene().lights.at(1)).irradiance.x, 683);
}

TEST_F(GltfTest, TheOpticalExtensionsAreRead) {
  file_.add_texture({{255, 51, 0, 102}});
  const Material own = material(R"({"extensions": {
    "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963, "anisotropyTexture": {"index": 0}},
    "KHR_materials_iridescence": {"iridescenceFactor": 0.25, "iridescenceIor": 2, "iridescenceThicknessMinimum": 600, "iridescenceThicknessMaximum": 100, "iridescenceThicknessTexture": {"index": 0}},
    "KHR_materials_dispersion": {"dispersion": 0.75},
    "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": {"index": 0}, "diffuseTransmissionColorFactor": [0, 1, 0]}}})");
  Storage storage;
  MaterialList list(storage);
  list.index_of(&own);
  World world;
  list.finish(world);
  const Vertex vertex(world,
                      {.position = {},
                       .clearance = 0,
                       .normal = {0, 0, 1},
                       .shading_normal = {0, 0, 1},
                       .material = world.materials.data()},
                      {0, 0, -1});
  EXPECT_NEAR(vertex.read(&Pbr::iridescence_thickness), 500, 1e-3);
  EXPECT_NEAR(vertex.read(&Pbr::diffuse_transmission), 0.2, 1e-6);
  EXPECT_EQ(vertex.read(&Pbr::anisotropy), 0);
  EXPECT_NEAR(own.anisotropy_rotation, 90, 1e-4);
  const Pbr& pbr = pbr_of(own);
  EXPECT_EQ(std::tuple(pbr.anisotropy.value, pbr.iridescence.value, pbr.iridescence_ior, own.dispersion,
                       pbr.diffuse_transmission_color.value),
            std::tuple(0.5, 0.25, 2, 0.75, kGreen));
}

TEST_F(GltfTest, CamerasAreChosenByNameOrNumber) {
  file_.set("/cameras",
            R"([{"name": "lens", "type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 2}},
    {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 3}}])");
  file_.set("/nodes/1",
            R"({"name": "side", "camera": 0, "translation": [5, 0, 0], "rotation": [0, 1, 0, 1]})");
  file_.set("/nodes/2/camera", 1);
  EXPECT_FALSE(scene().camera);
  EXPECT_THAT(scene().contents->cameras, ElementsAre("side", "2"));
  for (const char* name : {"side", "lens", "1"}) {
    options_.camera = name;
    const Scene seen = scene();
    EXPECT_THAT(seen.camera.value().from, at_point(5, 0, 0));
    EXPECT_THAT(camera_axes(*seen.camera).z, at_point(1, 0, 0));
    EXPECT_NEAR(radians(seen.camera->fov), 1, 1e-9);
    EXPECT_EQ(seen.size, (Size{1440, 720}));
  }
  options_.camera = "2";
  EXPECT_EQ(scene().camera.value().height, 6);
  options_.camera = "0";
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("there is no camera '0': the file has 'side', '2'"));
}

}  // namespace
}  // namespace raywright
