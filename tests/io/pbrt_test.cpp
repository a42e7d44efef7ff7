// The right values are closed forms, by the conventions of pbrt-v4's manual and source.
#include "io/scene_file_test.h"

namespace raywright {
namespace {

const std::string kPbrtSquare = R"(
  Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [-1 -1 0 1 -1 0 1 1 0 -1 1 0] "point2 uv" [0 0 1 0 1 1 0 1]
)";
const std::string kPbrtSky = "LightSource \"infinite\" \"rgb L\" [1 1 1]\n";

class PbrtTest : public SceneFileTest {
 protected:
  /// It sees from -1 to 1 down the z axis, with +x to the left. The world starts on the second line.
  static std::string file_of(const std::string& world, const std::string& options = "") {
    return R"(LookAt 0 0 5 0 0 0 0 1 0 Camera "orthographic" Film "rgb" "integer xresolution" 4 "integer yresolution" 4 )" +
           options + " WorldBegin\n" + world;
  }
  Picture picture(const std::string& world, const std::string& options = "", int samples = 256) {
    return picture_of("a.pbrt", file_of(world, options), samples);
  }
  Vec3d mean(const std::string& world, const std::string& options = "", int samples = 256) {
    return mean_color(picture(world, options, samples));
  }
  /// How much of the view a black shape hides.
  double cover_of(const std::string& shape) {
    return mean(
               R"(AreaLightSource "diffuse" "bool twosided" true Material "diffuse" "rgb reflectance" [0 0 0] )" +
                   shape,
               "", 1024)
        .y;
  }
};

TEST_F(PbrtTest, IsLeftHandedAndAppliesTheLastTransformFirst) {
  const Picture found =
      picture(R"(AreaLightSource "diffuse" "rgb L" [1 2 3] Scale .5 .5 1 Translate 1 1 0)" + kPbrtSquare);
  EXPECT_EQ(color_at(found, 0, 0), (Color{1, 2, 3}));
  EXPECT_THAT(mean_color(found), is_about({0.25, 0.5, 0.75}));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(PbrtTest, TheFileSetsTheSizeSamplesDepthAndFilter) {
  const Scene scene =
      load("a.pbrt",
           R"(Film "rgb" "integer xresolution" 40 "integer yresolution" 20 "float cropwindow" [0.5 1 0 0.5]
    Sampler "halton" "integer pixelsamples" 7 Integrator "bdpt" "integer maxdepth" 3 PixelFilter "box" WorldBegin Shape "sphere")");
  const RenderSettings settings = settings_for({}, scene);
  EXPECT_EQ(settings.size, (Size{20, 10}));
  EXPECT_EQ(settings.samples, 7);
  EXPECT_EQ(settings.bounces, 3);
  EXPECT_EQ(settings.filter.kind, PixelFilter::Kind::kBox);
  const RenderSettings chosen = settings_for({.size = Size{6, 6}, .samples = 2, .bounces = 9}, scene);
  EXPECT_EQ(std::tuple(chosen.size.width, chosen.samples, chosen.bounces), std::tuple(6, 2, 9));
}

TEST_F(PbrtTest, OnlyReverseOrientationTurnsALampRound) {
  const std::string lamp = R"(AreaLightSource "diffuse" "rgb L" [1 1 1] )";
  EXPECT_EQ(mean(lamp + "Scale -1 1 1" + kPbrtSquare).y, 1);
  EXPECT_EQ(mean(lamp + "ReverseOrientation" + kPbrtSquare).y, 0);
}

TEST_F(PbrtTest, LightsHaveTheirUnits) {
  const std::string floor = R"(Material "diffuse" "rgb reflectance" [1 1 1])" + kPbrtSquare;
  constexpr double kInverse = std::numbers::inv_pi;
  EXPECT_NEAR(mean(R"(LightSource "distant" "point3 from" [0 3 5] "rgb L" [2 2 2])" + floor).y,
              1.6 * kInverse, 1e-4);
  EXPECT_NEAR(mean(R"(LightSource "point" "point3 from" [0 0 100] "float scale" 1e4 )" + floor).y, kInverse,
              1e-3);
  // Any spectrum but RGB is scaled to a luminance of 1.
  const Vec3d warm = mean(R"(AreaLightSource "diffuse" "blackbody L" 3000)" + kPbrtSquare);
  EXPECT_NEAR(luminance(to_float(warm)), 1, 0.01);
  EXPECT_GT(warm.x, 4 * warm.z);
}

TEST_F(PbrtTest, MaterialsReflectWhatTheyShould) {
  const auto albedo = [&](const std::string& material) { return mean(kPbrtSky + material + kPbrtSquare); };
  EXPECT_THAT(albedo(""), is_about(Vec3d::all(0.5)));
  EXPECT_THAT(albedo(R"(Material "conductor" "rgb reflectance" [.9 .6 .3])"), is_about({0.9, 0.6, 0.3}));
  EXPECT_THAT(albedo(R"(Material "conductor" "rgb eta" [2 2 2] "rgb k" [0 1 3])"),
              is_about({1.0 / 9, 0.2, 10.0 / 18}));
  EXPECT_THAT(albedo(R"(Material "thindielectric")"), is_about(Vec3d::all(1)));
  EXPECT_THAT(albedo(R"(Material "mix" "string materials" ["a" "b"] "float amount" 0.25
    MakeNamedMaterial "a" "string type" "diffuse" "rgb reflectance" [1 .5 0]
    MakeNamedMaterial "b" "string type" "conductor" "rgb reflectance" [1 1 1])"),
              is_about({1, 0.625, 0.25}));
}

TEST_F(PbrtTest, ACheckerboardStartsWithItsFirstValueAsAColourAndAsANumber) {
  const std::string board = R"("checkerboard" "float uscale" 2 "float vscale" 2 )";
  const Picture painted = picture(kPbrtSky + R"(Texture "t" "spectrum" )" + board +
                                  R"(Material "diffuse" "texture reflectance" "t")" + kPbrtSquare);
  const Picture cut = picture(R"(AreaLightSource "diffuse" Texture "t" "float" )" + board + kPbrtSquare +
                              R"("texture alpha" "t")");
  for (const Picture& found : {painted, cut}) {
    EXPECT_NEAR(color_at(found, 3, 3).y, 1, 0.01);
    EXPECT_EQ(color_at(found, 0, 3).y, 0);
  }
}

TEST_F(PbrtTest, ShapesCoverTheirAreas) {
  constexpr double kDisk = std::numbers::pi / 4;
  EXPECT_NEAR(cover_of(R"(Shape "sphere" "float zmin" 0.6)"), kDisk * 0.64, 0.004);
  EXPECT_NEAR(cover_of(R"(Shape "disk" "float innerradius" 0.5 "float phimax" 270)"), kDisk * 0.75 * 0.75,
              0.004);
  EXPECT_NEAR(cover_of(R"(Rotate 90 1 0 0 Shape "cylinder" "float radius" 0.5 "float zmin" 0)"), 0.25, 0.004);
  EXPECT_NEAR(cover_of(R"(Shape "bilinearmesh" "point3 P" [0 0 0 1 0 1 0 1 1 1 1 0])"), 0.25, 0.004);
  EXPECT_NEAR(cover_of(R"(Shape "curve" "point3 P" [-3 0 0 -1 0 0 1 0 0 3 0 0] "float width" 0.5)"), 0.25,
              0.004);
  // The limit of a lone triangle is a closed B-spline, which has 21/40 of its area.
  EXPECT_NEAR(
      cover_of(
          R"(Shape "loopsubdiv" "integer levels" 5 "integer indices" [0 1 2] "point3 P" [-1 -1 0 1 -1 0 0 1 0])"),
      0.5 * 0.525, 0.004);
}

TEST_F(PbrtTest, FacesThatAreShapesOfTheirOwnJoinTheMeshBeforeThemIfAllElseIsAlike) {
  const std::string lower = R"( Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] )",
                    upper = R"( Shape "trianglemesh" "point3 P" [1 1 0 0 1 0 1 0 0] )";
  const auto meshes = [&](const std::string& world) {
    return placements_in(load("a.pbrt", file_of(world))).size();
  };
  EXPECT_EQ(meshes(lower + upper), 1);
  EXPECT_NEAR(cover_of(lower + upper), 0.25, 0.004);
  for (const char* change : {"Translate 0 0 1", R"(Material "conductor")", R"("point2 uv" [0 0 1 0 0 1])",
                             R"("normal N" [0 0 1 0 0 1 0 0 1])"})
    EXPECT_EQ(meshes(std::string(lower).append(change).append(upper)), 2) << change;

  // A file's mesh may be used again.
  save("a.ply",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
       "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
  const std::string file = R"(Shape "plymesh" "string filename" "a.ply")";
  EXPECT_EQ(meshes(lower + file + upper), 3);
}

TEST_F(PbrtTest, DisplacementMovesAMeshAlongItsNormals) {
  save("a.ply",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
       "z\nproperty float u\n"
       "property float v\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 "
       "0 1 0\n0 1 0 0 1\n3 0 1 2\n");
  const Scene scene = load("a.pbrt", file_of(R"(Texture "h" "float" "constant" "float value" 0.25
    Shape "plymesh" "string filename" "a.ply" "texture displacement" "h" "float edgelength" 0.3)"));
  const Mesh& mesh = *std::get<MeshPtr>(*placements_in(scene).at(0).shape);
  EXPECT_GT(mesh.face_count(), 15);
  for (const Vec3d position : mesh.positions) EXPECT_EQ(position.z, 0.25);
}

TEST_F(PbrtTest, StateLastsAfterAnIncludeAndNotAfterAnImport) {
  save("parts/move.pbrt", "Translate 1 0 0");
  const Scene scene = load("a.pbrt", file_of(R"(ObjectBegin "ball" Shape "sphere" ObjectEnd
    Import "parts/move.pbrt" ObjectInstance "ball" Include "parts/move.pbrt" ObjectInstance "ball")"));
  const std::vector<Placement> balls = placements_in(scene);
  ASSERT_EQ(balls.size(), 2);
  EXPECT_EQ(balls[0].to_world.origin.x, 0);
  EXPECT_EQ(balls[1].to_world.origin.x, 1);
  EXPECT_EQ(balls[0].shape, balls[1].shape);
}

TEST_F(PbrtTest, MediaAbsorbAndAGridFadesAtItsEdge) {
  const std::string sheets =
      R"( MediumInterface "m" "" Material "interface" Translate 0 0 1)" + kPbrtSquare +
      "Translate 0 0 -1 ReverseOrientation" + kPbrtSquare +
      R"(MediumInterface "" "" ReverseOrientation Material "diffuse" "rgb reflectance" [0 0 0] Translate 0 0 -1 AreaLightSource "diffuse")" +
      kPbrtSquare;
  const std::string medium =
      R"(MakeNamedMedium "m" "rgb sigma_a" [1 1 1] "rgb sigma_s" [0 0 0] "string type" )";
  EXPECT_NEAR(mean(medium + R"("homogeneous")" + sheets).y, std::exp(-1.0), 0.01);
  EXPECT_NEAR(
      mean(
          medium +
              R"("uniformgrid" "point3 p0" [-999 -999 0] "point3 p1" [999 999 1] "integer nz" 2 "float density" [1 1])" +
              sheets,
          "", 4096)
          .y,
      std::exp(-0.875), 0.01);
}

TEST_F(PbrtTest, ShapesMoveWhileTheShutterIsOpen) {
  EXPECT_NEAR(cover_of("ActiveTransform EndTime Translate 2 0 0 ActiveTransform All" + kPbrtSquare), 0.5,
              0.01);
}

TEST_F(PbrtTest, OptionsEmptyNamesRepeatsAndTransformBlocksAreAsItsParserHasThem) {
  EXPECT_THAT(
      mean(R"(LightSource "infinite" "string filename" ""
    Material "diffuse" "rgb reflectance" [0 0 1] "rgb reflectance" [0 1 0] "string normalmap" ""
    TransformBegin Material "diffuse" "rgb reflectance" [1 0 0] AttributeEnd)" +
               kPbrtSquare,
           R"(Option "disablepixeljitter" true Option "rendercoordsys" "world" Option "integer seed" [3])"),
      is_about({0, 1, 0}));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("given twice")));
}

TEST_F(PbrtTest, ALampOfAlphaZeroShinesButIsNeitherSeenNorInTheWay) {
  // A ball of radiance 1 that fills 1/100 of the cosine-weighted sky, and a sun behind it.
  const std::string world =
      R"(AttributeBegin AreaLightSource "diffuse" Translate 0 0 100 Shape "sphere" "float radius" 10 "float alpha" 0
    AttributeEnd Material "diffuse" "rgb reflectance" [1 1 1])" +
      kPbrtSquare;
  EXPECT_NEAR(mean(world).y, 0.01, 1e-4);
  EXPECT_NEAR(mean(world + R"(LightSource "distant" "point3 from" [0 0 9])").y, 0.01 + std::numbers::inv_pi,
              1e-3);
  EXPECT_EQ(mean(R"(AreaLightSource "diffuse")" + kPbrtSquare + R"("float alpha" 0)").y, 0);
}

TEST_F(PbrtTest, ALampsPowerGoesToEachPatchAndSubdivisionFacesAgainstItsWinding) {
  EXPECT_NEAR(
      mean(
          R"(AreaLightSource "diffuse" "float power" 12.566 Shape "bilinearmesh" "point3 P" [-1 -1 0 1 -1 0 -1 1 0 1 1 0])")
          .y,
      1, 1e-3);
  const std::string lamp =
      R"(AreaLightSource "diffuse" Shape "loopsubdiv" "point3 P" [-90 -90 0 90 -90 0 0 90 0] "integer indices" )";
  EXPECT_EQ(mean(lamp + "[0 1 2]").y, 0);
  EXPECT_EQ(mean(lamp + "[0 2 1]").y, 1);
}

TEST_F(PbrtTest, ANormalMapsGreenIgnoresMirroringAndBareTrianglesHaveItsUvs) {
  save("n.png", encode_image(Image<Rgba8>({1, 1}, {128, 204, 230}), ImageFormat::kPng));
  const std::string bare =
      R"( Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [-1 -1 0 1 -1 0 1 1 0 -1 1 0] )";
  EXPECT_NEAR(mean(R"(LightSource "distant" "point3 from" [0 1 2] "float scale" 3.14159
    Material "diffuse" "rgb reflectance" [1 1 1] "string normalmap" "n.png")" +
                   bare + R"("point2 uv" [0 1 1 1 1 0 0 0])")
                  .y,
              0.6 / std::sqrt(2.0) + 0.8 / std::sqrt(2.0), 0.005);
  // The mean of u over (0, 0), (1, 0) and (1, 1).
  EXPECT_NEAR(
      mean(
          kPbrtSky +
          R"(Texture "u" "spectrum" "bilerp" "rgb v01" [0 0 0] "rgb v10" [1 1 1] Material "diffuse" "texture reflectance" "u")" +
          bare)
          .y,
      2.0 / 3, 0.005);
}

TEST_F(PbrtTest, PicturesGiveTheNumbersThatItReads) {
  using namespace std::string_literals;
  const auto value_of = [&](const std::string& texture) {
    return mean(kPbrtSky + R"(Texture "a" "float" "imagemap" "string filename" )" + texture +
                R"( Texture "black" "spectrum" "constant" "rgb value" [0 0 0]
      Texture "t" "spectrum" "mix" "texture tex1" "black" "rgb tex2" [.25 .25 .25] "texture amount" "a" Material "diffuse" "texture reflectance" "t")" +
                kPbrtSquare)
               .y *
           4;
  };
  save("half.png", encode_image(Image<Rgba8>({1, 1}, {255, 255, 255, 128}), ImageFormat::kPng));
  EXPECT_NEAR(value_of(R"("half.png")"), 0.2159, 1e-3);
  save("clear.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\xff\xff\xff\0"s);
  EXPECT_NEAR(value_of(R"("clear.tga" "float scale" 2)"), 2, 1e-3);
  // One grey pixel of 16 bits, at level 200.
  save(
      "deep.png",
      "\211PNG\15\12\32\12\0\0\0\15IHDR\0\0\0\1\0\0\0\1\20\0\0\0\0j\356G\26\0\0\0\13IDATx\234c\140\70\1\0\0\313\0\311i\310\303l\0\0\0\0IEND\256B\140\202"s);
  EXPECT_NEAR(value_of(R"("deep.png" "string encoding" "linear" "float scale" 100)"), 20000.0 / 65535, 1e-3);
}

TEST_F(PbrtTest, SubsurfaceScatteringIsOneBounceAndNearItsReflectance) {
  EXPECT_NEAR(
      mean(
          kPbrtSky +
              R"(Material "subsurface" "rgb reflectance" [.5 .5 .5] "rgb mfp" [.02 .02 .02] Shape "sphere" "float radius" 3)",
          R"(Integrator "volpath" "integer maxdepth" 1)")
          .y,
      0.5, 0.05);
}

TEST_F(PbrtTest, AFileThatStandsInForOneOutOfReachIsNamed) {
  save("part.pbrt", "");
  load("a.pbrt", file_of(R"(Include "../other/part.pbrt" Shape "disk")"));
  EXPECT_THAT(warnings_, testing::Contains(AllOf(HasSubstr("../other/part.pbrt"), HasSubstr("stands in"))));
}

TEST_F(PbrtTest, WhatIsApproximatedOrUnreadIsToldOnce) {
  load("a.pbrt", file_of(R"(Shape "sphere" "float raduis" 2 Shape "sphere" "float raduis" 2
    Material "coatedconductor" Shape "disk" Material "coatedconductor" Shape "disk")"));
  EXPECT_THAT(warnings_,
              ElementsAre(AllOf(HasSubstr("a.pbrt:2"), HasSubstr("'raduis'"), HasSubstr("'radius'")),
                          AllOf(HasSubstr("a.pbrt:3"), HasSubstr("coatedconductor"))));
}

TEST_F(PbrtTest, BadInputIsRefusedWithItsLineAndCause) {
  folder_.write("outside.pbrt", "");
  save("cut.jpg", "\xFF\xD8\xFF\xE0");
  for (
      const auto& [world, cause] : Refusals{
          {R"(Shap "sphere")", "did you mean 'Shape'"},
          {R"(Shape "sphere" "float radius" [1)", "truncated"},
          {R"(Shape "sphere" "float radius" nan)", "expected a number"},
          {R"(Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] "integer indices" [0 1 3])", "has 3"},
          {R"(Shape "plymesh" "string filename" "none.ply")", "missing"},
          {R"(Material "diffuse" "string normalmap" "cut.jpg" Shape "disk")", "cut.jpg"},
          {R"(Include "a.pbrt")", "cycle"},
          {R"(Include "../outside.pbrt")", "--allow-read"},
          {R"(NamedMaterial "none" Shape "sphere")", "no material is named"},
          {R"(ObjectInstance "none")", "no object is named"},
          {R"(MakeNamedMaterial "a" "string type" "mix" "string materials" ["a" "a"] NamedMaterial "a" Shape "disk")",
           "cycle"},
          {"AttributeBegin", "no end"},
          {"AttributeEnd", "ends nothing"},
          {R"(Material "matte")", "pbrt --upgrade"},
          {"WorldEnd", "pbrt-v3"}}) {
    EXPECT_THAT(refusal("a.pbrt", file_of(world)), AllOf(HasSubstr("a.pbrt:2: "), HasSubstr(cause))) << world;
  }
  EXPECT_THAT(refusal("a.pbrt", R"(Film "rgb" "integer xresolution" 2000000000 WorldBegin)"),
              HasSubstr("xresolution"));
}

TEST_F(PbrtTest, IncludesThatDoubleAtEachLevelAreRefused) {
  for (int i = 0; i < 40; ++i) {
    const std::string next = "Include \"" + std::to_string(i + 1) + ".pbrt\"\n";
    save(std::to_string(i) + ".pbrt", next + next);
  }
  save("40.pbrt", "Identity");
  EXPECT_THAT(refusal("a.pbrt", file_of(R"(Include "0.pbrt")")), HasSubstr("limit"));
}

}  // namespace
}  // namespace raywright
