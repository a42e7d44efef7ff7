// Model files as their authors meant them, under every method.
#include <fmt/format.h>

#include "io/gltf_test.h"
#include "io/threemf_test.h"
#include "render/denoise.h"
#include "support/brightness.h"

namespace raywright {
namespace {

constexpr std::array kSurfaceMethods{MethodKind::kPath, MethodKind::kWhitted, MethodKind::kZBuffer,
                                     MethodKind::kScanline};

class ShownFile : public ThreeMfTest {
 protected:
  ShownFile() {
    request_.studio.ground = false;
    request_.studio.up = Axis::kY;
    request_.load.warn = options_.warn;
  }

  Picture shown(Scene scene, MethodKind method, Pass pass = Pass::kAlbedo) {
    request_.method = method;
    request_.wanted_passes = {pass};
    return Session(request_, std::move(scene), Session::Kind::kStill).render(0);
  }

  /// Each pixel of the middle of the picture.
  static testing::AssertionResult middle_is(const Picture& picture, Color expected, float tolerance = 1e-3F) {
    for (int y = 14; y < 18; ++y) {
      for (int x = 14; x < 18; ++x) {
        const Color found = picture.subject.at(x, y).color;
        if (!(max_component(abs(found - expected)) <= tolerance))
          return testing::AssertionFailure() << found.x << ' ' << found.y << ' ' << found.z;
      }
    }
    return testing::AssertionSuccess();
  }

  static Color middle_of(const Picture& picture) {
    Color sum;
    for (int i = 0; i < 16; ++i) sum += picture.subject.at(14 + i % 4, 14 + i / 4).color;
    return sum / 16;
  }

  Scene obj(const std::string& body, const std::string& more_materials = "") {
    folder_.write("model/a.mtl",
                  "newmtl red\nKd 1 0 0\nKs 0\nnewmtl blue\nKd 0 0 1\nKs 0\n" + more_materials);
    return load("a.obj", "mtllib a.mtl\n" + body);
  }

  /// Tilted, and rounded as exporters do.
  static std::string tilted_square(double half, const std::string& material, const std::string& face) {
    std::string text;
    for (const Vec2d corner : {Vec2d{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
      const Vec3d point =
          Transform::euler_rotation({17, 23, 5}).point({corner.x * half, corner.y * half, 0.3});
      text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z);
    }
    return text + "usemtl " + material + "\nf " + face + "\n";
  }

  /// Adds a node with a square from -1 to 1 that faces +z, and returns the place of its primitive.
  std::string add_square(std::string_view material, std::string_view node = "{}") {
    const size_t number = squares_++;
    std::string primitive = fmt::format("/meshes/{}/primitives/0", number);
    gltf_.set(primitive + "/attributes/POSITION",
              gltf_.add<float>("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}));
    gltf_.set(primitive + "/mode", 6)
        .set(primitive + "/material", number)
        .set(fmt::format("/materials/{}", number), material);
    gltf_.set(fmt::format("/nodes/{}", number), node).set(fmt::format("/nodes/{}/mesh", number), number);
    return primitive;
  }

  /// Through a camera at z = 5 that sees from -1 to 1.
  Scene gltf(std::string_view planes = R"("znear": 0.1, "zfar": 100)") {
    gltf_.set(
        "/cameras/0",
        fmt::format(R"({{"type": "orthographic", "orthographic": {{"xmag": 1, "ymag": 1, {}}}}})", planes));
    gltf_.set(fmt::format("/nodes/{}", squares_), R"({"camera": 0, "translation": [0, 0, 5]})");
    options_.camera = "1";
    return load("a.glb", gltf_.glb());
  }

  static std::string matte(std::string_view color, std::string_view more = "") {
    return fmt::format(R"({{"pbrMetallicRoughness": {{"baseColorFactor": [{}], "metallicFactor": 0}}, {}
      "extensions": {{"KHR_materials_specular": {{"specularFactor": 0}}}}}})",
                       color, more);
  }

  Request request_{.size = Size{32, 32}, .samples = 16, .raw = true};
  GltfFile gltf_;
  size_t squares_ = 0;
};

TEST_F(ShownFile, EachSideOfASheetShowsItsOwnFaceAndIsLitAsIfAlone) {
  const std::string front = tilted_square(1, "red", "-4 -3 -2 -1"),
                    back = tilted_square(1, "blue", "-1 -2 -3 -4");
  for (const auto& [azimuth, alone, color] :
       {std::tuple(20.0, front, kRed), std::tuple(200.0, back, kBlue)}) {
    request_.studio.view = ViewAngles{azimuth, 0};
    for (const MethodKind method : kSurfaceMethods) {
      EXPECT_TRUE(middle_is(shown(obj(front + back), method), color)) << azimuth;
      const Color lone = middle_of(shown(obj(alone), method, Pass::kPicture));
      EXPECT_NEAR(length(middle_of(shown(obj(front + back), method, Pass::kPicture)) - lone), 0,
                  0.01 * length(lone));
    }
  }
}

TEST_F(ShownFile, ADoubledFaceIsLitAsOne) {
  const std::string face = tilted_square(1, "red", "-4 -3 -2 -1");
  request_.studio.view = ViewAngles{20, 0};
  const Color lone = middle_of(shown(obj(face), MethodKind::kPath, Pass::kPicture));
  for (const std::string& copy :
       {tilted_square(1, "red", "-1 -2 -3 -4"), tilted_square(0.7, "red", "-3 -2 -1 -4")})
    EXPECT_NEAR(middle_of(shown(obj(face + copy), MethodKind::kPath, Pass::kPicture)).x, lone.x,
                0.01 * lone.x);
}

TEST_F(ShownFile, FacesThatRoundingHasCrossedDoNotShadeEachOther) {
  request_.studio.view = ViewAngles{20, 0};
  request_.bounces = 1;
  const std::string face = tilted_square(1, "red", "-4 -3 -2 -1");
  const Color lone = middle_of(shown(obj(face), MethodKind::kPath, Pass::kPicture));
  for (int i = 0; i < 20; ++i) {
    const Scene scene = obj(face + tilted_square(0.3 + 0.031 * i, "red", "-3 -2 -1 -4"));
    EXPECT_NEAR(middle_of(shown(scene, MethodKind::kPath, Pass::kPicture)).x, lone.x, 0.002 * lone.x) << i;
  }
}

TEST_F(ShownFile, AnInlayShowsInAFileOfFewDigits) {
  request_.studio.view = ViewAngles{0, 0};
  const Scene scene =
      obj("v -20 -20 0\nv 20 -20 0\nv 0 20 0\nv -9 -9 -0.001\nv 9 -9 0\nv 0 12 -0.001\nusemtl blue\nf 1 2 "
          "3\nusemtl red\nf 4 5 6\n");
  for (const MethodKind method : kSurfaceMethods) EXPECT_TRUE(middle_is(shown(scene, method), kRed));
}

TEST_F(ShownFile, AVeilsAlphaIsDenoised) {
  if (!denoiser_available()) GTEST_SKIP() << "built without Open Image Denoise";
  const Scene scene = obj(tilted_square(1, "veil", "-4 -3 -2 -1"), "newmtl veil\nd 0.4\n");
  request_.studio.view = ViewAngles{20, 0};
  request_.background.kind = Background::Kind::kTransparent;
  request_.raw = false;
  // One pixel's samples can give only 1/4 or 1/2.
  request_.samples = 4;
  const Picture picture = shown(scene, MethodKind::kPath, Pass::kPicture);
  for (int x = 12; x < 20; ++x) EXPECT_NEAR(picture.subject.at(x, 16).alpha, 0.4, 0.06);
  EXPECT_EQ(picture.subject.at(0, 0).alpha, 0);
}

TEST_F(ShownFile, TheSmallerOfTwoFlushFacesShowsWhicheverComesFirst) {
  const std::string plate = tilted_square(1, "blue", "-4 -3 -2 -1"),
                    inlay = tilted_square(0.6, "red", "-4 -3 -2 -1");
  request_.studio.view = ViewAngles{20, -10};
  const std::array bodies{plate + inlay, inlay + plate, fmt::format("o a\n{}o b\n{}", inlay, plate)};
  for (const std::string& body : bodies) {
    for (const MethodKind method : kSurfaceMethods) EXPECT_TRUE(middle_is(shown(obj(body), method), kRed));
  }
}

TEST_F(ShownFile, WhatIsUnderADecalShowsThroughItsAlpha) {
  const Scene scene = obj(tilted_square(1, "veil", "-4 -3 -2 -1") + tilted_square(1, "blue", "-4 -3 -2 -1"),
                          "newmtl veil\nKd 1 0 0\nTr 0.75\n");
  request_.studio.view = ViewAngles{20, 0};
  request_.samples = 64;
  for (const MethodKind method : kSurfaceMethods)
    EXPECT_LT(length(middle_of(shown(scene, method)) - Color{0.25F, 0, 0.75F}), 0.02)
        << static_cast<int>(method);
}

TEST_F(ShownFile, AnInlayOfAnInstancedObjectShows) {
  const std::string resources =
      R"(<basematerials id="9"><base name="" displaycolor="#0000FF"/><base name="" displaycolor="#FF0000"/></basematerials>
    <object id="1" pid="9" pindex="0">)" +
      cubes_xml({{{}, 4}}) + R"(</object><object id="2" pid="9" pindex="1">)" + cubes_xml({{{1, 1, 2}, 2}}) +
      R"(</object><object id="3"><components><component objectid="1"/><component objectid="2"/></components></object>)";
  const Scene scene = open(model_xml(
      resources, R"(<item objectid="3"/><item objectid="3" transform="1 0 0 0 1 0 0 0 1 0 0 5"/>)"));
  request_.studio.view = ViewAngles{0, 0};
  for (const MethodKind method : kSurfaceMethods) EXPECT_TRUE(middle_is(shown(scene, method), kRed));
}

TEST_F(ShownFile, CornerColoursOfA3mfBlendInSrgb) {
  const Scene scene = open(
      model_xml(R"(<m:colorgroup id="9"><m:color color="#000000"/><m:color color="#FFFFFF"/></m:colorgroup>
    <object id="1"><mesh><vertices><vertex x="-1" y="-1" z="0"/><vertex x="1" y="-1" z="0"/><vertex x="1" y="1" z="0"/><vertex x="-1" y="1" z="0"/></vertices>
    <triangles><triangle v1="0" v2="1" v3="2" pid="9" p1="0" p2="1" p3="1"/><triangle v1="0" v2="2" v3="3" pid="9" p1="0" p2="1" p3="0"/></triangles></mesh></object>)"));
  request_.studio.view = ViewAngles{0, 0};
  for (const MethodKind method : kSurfaceMethods)
    EXPECT_NEAR(middle_of(shown(scene, method)).x, 0.214, 0.005);
}

TEST_F(ShownFile, TheCameraLooksThroughTheBackOfWhatIsOneSided) {
  add_square(matte("1, 0, 0, 1"), R"({"scale": [-1, 1, 1]})");
  add_square(matte("0, 0, 1, 1"), R"({"translation": [0, 0, 1], "rotation": [0, 1, 0, 0]})");
  // A ray that has been through a hole is still the camera's.
  add_square(matte("0, 1, 0, 0", R"("alphaMode": "BLEND",)"), R"({"translation": [0, 0, 2]})");
  for (const MethodKind method : kSurfaceMethods)
    EXPECT_TRUE(middle_is(shown(gltf(), method), kRed)) << static_cast<int>(method);
  gltf_.set("/materials/1/doubleSided", "true");
  for (const MethodKind method : kSurfaceMethods) EXPECT_TRUE(middle_is(shown(gltf(), method), kBlue));
}

TEST_F(ShownFile, AnOutlineHullLeavesItsModelLit) {
  add_square(matte("1, 0, 0, 1"));
  request_.samples = 256;
  request_.bounces = 1;
  request_.raw = request_.denoises = false;
  const GltfFile bare = gltf_;
  // A tetrahedron that faces inwards, and then a tent.
  const std::string hull = add_square(matte("0, 0, 0, 1"));
  gltf_.set(hull + "/attributes/POSITION",
            gltf_.add<float>("VEC3", {3, 3, 3, 3, -3, -3, -3, 3, -3, -3, -3, 3}));
  gltf_.set(hull + "/mode", 4)
      .set(hull + "/indices", gltf_.add<uint16_t>("SCALAR", {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}));
  const Scene outlined = gltf();
  gltf_.set(hull + "/attributes/POSITION",
            gltf_.add<float>("VEC3", {0, 3, 0, -3, -1, -3, 3, -1, -3, 0, -1, 4}));
  gltf_.set(hull + "/indices", gltf_.add<uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3, 0, 3, 1}));
  const Scene tented = gltf();
  gltf_ = bare;
  squares_ = 1;
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted}) {
    const float expected = middle_of(shown(gltf(), method, Pass::kPicture)).x;
    EXPECT_GT(expected, 0.3);
    for (const Scene& scene : {outlined, tented})
      EXPECT_NEAR(middle_of(shown(scene, method, Pass::kPicture)).x, expected, 0.03 * expected);
  }
}

TEST_F(ShownFile, OnlyWhatIsBetweenTheNearAndFarPlanesShows) {
  add_square(matte("1, 0, 0, 1"), R"({"translation": [0, 0, 2.1]})");
  add_square(matte("0, 1, 0, 0", R"("alphaMode": "BLEND",)"), R"({"translation": [0, 0, 1]})");
  add_square(matte("0, 0, 1, 1"));
  request_.background.kind = Background::Kind::kTransparent;
  for (const MethodKind method : kSurfaceMethods) {
    EXPECT_TRUE(middle_is(shown(gltf(R"("znear": 3, "zfar": 5.1)"), method), kBlue));
    EXPECT_EQ(shown(gltf(R"("znear": 3, "zfar": 4.9)"), method).subject.at(16, 16).alpha, 0);
    EXPECT_TRUE(middle_is(shown(gltf(R"("znear": 3, "zfar": 5.1)"), method, Pass::kDepth), Color::all(5)));
  }
}

TEST_F(ShownFile, TheAlphaOfVertexColoursCountsUnlessTheMaterialIsOpaque) {
  add_square(matte("0, 0, 1, 1"));
  gltf_.set(add_square(matte("1, 1, 1, 1", R"("alphaMode": "BLEND",)"), R"({"translation": [0, 0, 1]})") +
                "/attributes/COLOR_0",
            gltf_.add<uint8_t>("VEC4", {255, 0, 0, 51, 255, 0, 0, 51, 255, 0, 0, 51, 255, 0, 0, 51}, true));
  request_.samples = 64;
  for (const MethodKind method : kSurfaceMethods)
    EXPECT_LT(length(middle_of(shown(gltf(), method)) - Color{0.2F, 0, 0.8F}), 0.02);
  gltf_.set("/materials/1/alphaMode", R"("OPAQUE")");
  EXPECT_TRUE(middle_is(shown(gltf(), MethodKind::kPath), kRed));
}

TEST_F(ShownFile, ANormalMapGoesByTheTangentsThatAreGiven) {
  gltf_.add_texture({{191, 166, 231}});
  const std::string attributes = add_square(R"({"normalTexture": {"index": 0}})") + "/attributes/";
  gltf_.set(attributes + "TEXCOORD_0", gltf_.add<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0}));
  gltf_.set(attributes + "NORMAL", gltf_.add<float>("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}));
  gltf_.set(attributes + "TANGENT",
            gltf_.add<float>("VEC4", {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1}));
  for (const MethodKind method : kSurfaceMethods)
    EXPECT_TRUE(middle_is(shown(gltf(), method, Pass::kNormal), normalize(Vec3f{38, 63, 103})));
}

TEST_F(ShownFile, AWhollyUnlitModelHasItsColoursAsAuthored) {
  add_square(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2158605, 0.0212190, 1]}, "extensions": {"KHR_materials_unlit": {}}})");
  Session session(request_, gltf(), Session::Kind::kStill);

  EXPECT_EQ(session.encoder().for_display(session.render(0)).at(16, 16), (Rgba8{255, 128, 40}));
}

TEST_F(ShownFile, ALightHasItsRangeAndIsDimmedOnlyWithAWarning) {
  add_square(matte("1, 1, 1, 1"));
  gltf_.set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point", "intensity": 400, "range": 4})");
  gltf_.set("/nodes/1", R"({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  squares_ = 2;
  Scene scene = gltf();
  scene.wants_studio = false;
  request_.bounces = 1;
  request_.samples = 1024;
  for (const MethodKind method : {MethodKind::kPath, MethodKind::kLight, MethodKind::kWhitted})
    EXPECT_NEAR(middle_of(shown(scene, method, Pass::kPicture)).x, 100 * kInvPi * 15 / 16, 0.5)
        << static_cast<int>(method);
  EXPECT_THAT(warnings_, testing::Each(testing::Not(HasSubstr("strength"))));
  request_.raw = request_.denoises = false;
  request_.samples = 4;
  EXPECT_NEAR(middle_of(shown(scene, MethodKind::kPath, Pass::kPicture)).x, 1.15 * 15 / 16, 0.02);
  EXPECT_THAT(warnings_, testing::Contains(HasSubstr("0.036 of their strength")));
}

/// A PLY of points, with these properties after x, y and z.
std::string ply_of_points(const std::vector<std::string>& properties, const std::vector<std::string>& rows) {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
      "z\nproperty float {}\nend_header\n{}\n",
      rows.size(), fmt::join(properties, "\nproperty float "), fmt::join(rows, "\n"));
}

TEST_F(ShownFile, ThePointsOfAScanCloseItsSurfaceAndAnOutlierIsNotFramed) {
  std::vector<std::string> rows{"9000 0 0 0 0 1"};
  for (int i = 0; i < 100 * 100; ++i) rows.push_back(fmt::format("{} {} 0 1 0 0", i % 100, i / 100));
  const Scene scene = load("a.ply", ply_of_points({"red", "green", "blue"}, rows));
  EXPECT_EQ(statistics(scene).points, 10'001);
  EXPECT_EQ(statistics(scene).bounds.upper, (Vec3d{9000, 99, 0}));
  request_.studio.view = ViewAngles{0, 0};
  for (const MethodKind method : kSurfaceMethods) EXPECT_TRUE(middle_is(shown(scene, method), kRed));
  request_.studio.look.color = kBlue;
  EXPECT_GT(middle_of(shown(scene, MethodKind::kPath)).z, 0.5);
}

TEST_F(ShownFile, GltfPointsShow) {
  const std::string primitive = add_square(matte("0, 1, 0, 1"));
  gltf_.set(primitive + "/mode", 0)
      .set(primitive + "/attributes/POSITION", gltf_.add<float>("VEC3", {0, 0, 0}));
  EXPECT_TRUE(middle_is(shown(gltf(), MethodKind::kPath), kGreen));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(ShownFile, ASplatStopsRaysAsItsGaussianSays) {
  // Its alpha is 0.8, and its deviations are 0.1 along x and 0.3 along y, once it is turned a quarter round
  // z.
  Scene scene = load(
      "a.ply", ply_of_points({"f_dc_0", "f_dc_1", "f_dc_2", "opacity", "scale_0", "scale_1", "scale_2",
                              "rot_0", "rot_1", "rot_2", "rot_3"},
                             {"0 0 0 1.7724539 0 -1.7724539 1.3862944 -1.2039728 -2.3025851 -3 2 0 0 2"}));
  scene.camera = Camera{.from = {0, 0, 5}, .height = 2};
  request_.background.kind = Background::Kind::kTransparent;
  request_.samples = 1024;
  const Picture picture = shown(scene, MethodKind::kPath, Pass::kPicture);
  // The integral over the plane, out to three deviations.
  const double stopped = 0.8 * 2 * kPi * 0.1 * 0.3 * (1 - std::exp(-4.5)) / 4;
  EXPECT_LT(length(mean_color(picture) / stopped - Vec3d{1, 0.2158605, 0}), 0.02);
  EXPECT_GT(picture.subject.at(16, 21).alpha, 0.3);
  EXPECT_EQ(picture.subject.at(21, 16).alpha, 0);
}

}  // namespace
}  // namespace raywright
