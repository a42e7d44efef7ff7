// The right values are closed forms, by the conventions of Mitsuba 3.
#include <zlib.h>

#include "io/scene_file_test.h"

namespace raywright {
namespace {

const std::string kMitsubaSky = R"(<emitter type="constant"/>)";
const std::string kMitsubaLamp = R"(<emitter type="area"><rgb name="radiance" value="1"/></emitter>)";

std::string rectangle_with(const std::string& contents) {
  return R"(<shape type="rectangle">)" + contents + "</shape>";
}

class MitsubaTest : public SceneFileTest {
 protected:
  /// It sees from -1 to 1 down the z axis. The contents start on the second line.
  static std::string file_of(const std::string& contents) {
    return R"(<scene version="3.0.0"><sensor type="orthographic"><transform name="to_world"><lookat origin="0,0,5" target="0,0,0" up="0,1,0"/></transform>)"
           R"(<film type="hdrfilm"><integer name="width" value="4"/><integer name="height" value="4"/></film></sensor>)"
           "\n" +
           contents + "</scene>";
  }
  Picture picture(const std::string& contents) { return picture_of("a.xml", file_of(contents), 1024); }
  Vec3d mean(const std::string& contents) { return mean_color(picture(contents)); }
  Vec3d albedo(const std::string& bsdf) { return mean(kMitsubaSky + rectangle_with(bsdf)); }
};

TEST_F(MitsubaTest, IsRightHandedAndAppliesTheFirstTransformFirst) {
  const Picture found = picture(rectangle_with(
      kMitsubaLamp +
      R"(<transform name="to_world"><translate x="1" y="1"/><scale value="0.5"/></transform>)"));
  EXPECT_EQ(color_at(found, 3, 0), Color::all(1));
  EXPECT_NEAR(mean_color(found).y, 0.25, 0.002);
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(MitsubaTest, TheFieldOfViewSpansTheWidthAndTheFirstDefaultWins) {
  const Scene scene =
      load("a.xml", R"(<scene version="3.0.0"><default name="n" value="9"/><default name="n" value="5"/>
    <integrator type="path"><integer name="max_depth" value="$n"/></integrator>
    <sensor type="perspective"><float name="fov" value="90"/><sampler type="independent"><integer name="sample_count" value="1$n"/></sampler>
    <film type="hdrfilm"><integer name="width" value="20"/><integer name="height" value="10"/></film></sensor></scene>)");
  const RenderSettings settings = settings_for({}, scene);
  EXPECT_EQ(std::tuple(settings.size.width, settings.samples, settings.bounces), std::tuple(20, 19, 8));
  EXPECT_NEAR(view_height(spanning_height(*scene.camera, 2)), 1, 1e-9);
}

TEST_F(MitsubaTest, BacksAreBlackUnlessTwoSided) {
  const std::string flip = R"(<boolean name="flip_normals" value="true"/>)";
  EXPECT_EQ(albedo(flip).y, 0);
  EXPECT_NEAR(albedo(flip + R"(<bsdf type="twosided"><bsdf type="diffuse"/></bsdf>)").y, 0.5, 0.002);
  EXPECT_NEAR(
      albedo(flip + R"(<bsdf type="twosided"><bsdf type="diffuse"/><bsdf type="conductor"/></bsdf>)").y, 1,
      0.002);
}

TEST_F(MitsubaTest, BsdfsReflectWhatTheyShould) {
  // ((n - 1)² + k²) / ((n + 1)² + k²)
  EXPECT_THAT(albedo(R"(<bsdf type="conductor"><string name="material" value="Au"/></bsdf>)"),
              is_about({0.967, 0.802, 0.324}));
  // The coat reflects 4%, and sends back down 0.596 of what the base reflects.
  const std::string plastic =
      R"(<bsdf type="plastic"><float name="int_ior" value="1.5"/><float name="ext_ior" value="1"/>)";
  EXPECT_NEAR(albedo(plastic + "</bsdf>").y, 0.04 + 0.96 * 0.5, 0.005);
  EXPECT_NEAR(albedo(plastic + R"(<boolean name="nonlinear" value="true"/></bsdf>)").y,
              0.04 + 0.96 * 0.5 * 0.404 / (1 - 0.5 * 0.596), 0.005);
  EXPECT_THAT(albedo(R"(<bsdf type="blendbsdf"><float name="weight" value="0.25"/>
    <bsdf type="diffuse"><rgb name="reflectance" value="1, 0.5, 0"/></bsdf><bsdf type="conductor"/></bsdf>)"),
              is_about({1, 0.625, 0.25}));
  // Head-on, GGX with an alpha of 1 keeps 1 - ln 2 when nothing makes up for its loss.
  EXPECT_NEAR(
      albedo(
          R"(<bsdf type="roughconductor"><string name="distribution" value="ggx"/><float name="alpha" value="1"/></bsdf>)")
          .y,
      1 - std::numbers::ln2, 0.005);
}

TEST_F(MitsubaTest, ACheckerboardsSquaresChangePlacesWhereItIsANumber) {
  const std::string board =
      R"(type="checkerboard"><float name="color0" value="1"/><float name="color1" value="0"/></texture>)";
  const Picture painted =
      picture(kMitsubaSky +
              rectangle_with(R"(<bsdf type="diffuse"><texture name="reflectance" )" + board + "</bsdf>"));
  const Picture cut = picture(
      kMitsubaSky + rectangle_with(R"(<bsdf type="mask"><bsdf type="diffuse"/><texture name="opacity" )" +
                                   board + "</bsdf>"));
  EXPECT_NEAR(color_at(painted, 0, 3).y, 1, 0.01);
  EXPECT_EQ(color_at(painted, 3, 3).y, 0);
  EXPECT_EQ(color_at(cut, 0, 3).y, 1);
  EXPECT_NEAR(color_at(cut, 3, 3).y, 0.5, 0.01);
}

TEST_F(MitsubaTest, ATopRowIsAtVZero) {
  Image<Rgba8> image({1, 2}, {0, 0, 0, 255});
  image.at(0, 0) = {255, 255, 255, 255};
  save("a.png", encode_image(image, ImageFormat::kPng));
  const Picture found = picture(rectangle_with(R"(<emitter type="area"><texture name="radiance" type="bitmap">
    <string name="filename" value="a.png"/><string name="filter_type" value="nearest"/></texture></emitter>)"));
  EXPECT_EQ(color_at(found, 1, 3).y, 1);
  EXPECT_EQ(color_at(found, 1, 0).y, 0);
}

TEST_F(MitsubaTest, AShadingNormalIsNotTurnedToTheViewer) {
  // It is 70° from the view, so a mirror would send the ray into the surface.
  save("a.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nvn 0.9397 0 0.3420\nf 1//1 2//1 3//1\n");
  EXPECT_NEAR(
      mean(R"(<shape type="obj"><string name="filename" value="a.obj"/></shape><emitter type="directional">
    <vector name="direction" value="0, 0, -1"/><rgb name="irradiance" value="3.14159"/></emitter>)")
          .y,
      0.5 * 0.342, 0.001);
}

TEST_F(MitsubaTest, ReadsASerializedMesh) {
  const auto raw = [](auto... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
  };
  const std::string mesh =
      raw(0x1000U, '\0', uint64_t{3}, uint64_t{1}, 0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F, 0U, 1U, 2U);
  std::string packed(256, '\0');
  uLongf size = packed.size();
  ASSERT_EQ(compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                     reinterpret_cast<const Bytef*>(mesh.data()), mesh.size()),
            Z_OK);
  const std::string file = raw(uint16_t{0x041C}, uint16_t{4}) + packed.substr(0, size) + raw(uint64_t{0}, 1U);
  const std::string shape = R"(<shape type="serialized"><string name="filename" value="a.serialized"/>)" +
                            kMitsubaLamp + "</shape>";
  save("a.serialized", file);
  EXPECT_NEAR(mean(shape).y, 0.125, 0.002);
  save("a.serialized", file.substr(0, 20));
  EXPECT_THAT(refusal("a.xml", file_of(shape)), AllOf(HasSubstr("a.xml:2"), HasSubstr("a.serialized")));
}

TEST_F(MitsubaTest, ReadsTheNamesOfVersion06) {
  const Scene scene =
      load("a.xml",
           R"(<scene version="0.6.0"><integrator type="path"><integer name="maxDepth" value="3"/></integrator>
    <sensor type="perspective"/><shape type="sphere"><transform name="toWorld"><translate x="2"/></transform>
    <bsdf type="dielectric"><float name="intIOR" value="2"/><float name="extIOR" value="1"/></bsdf></shape></scene>)");
  const Placement ball = placements_in(scene).at(0);
  EXPECT_EQ(ball.to_world.origin.x, 2);
  EXPECT_EQ(ball.material->ior, 2);
  EXPECT_EQ(scene.wishes.bounces, 2);
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(MitsubaTest, MediaShowOnlyUnderAnIntegratorThatHeedsThem) {
  const std::string scene =
      R"(<shape type="cube"><bsdf type="null"/><medium name="interior" type="homogeneous">
    <float name="sigma_t" value="0.5"/><float name="albedo" value="0"/></medium></shape>)" +
      rectangle_with(kMitsubaLamp + R"(<transform name="to_world"><translate z="-2"/></transform>)");
  EXPECT_NEAR(mean(R"(<integrator type="volpath"/>)" + scene).y, std::exp(-1.0), 0.005);
  EXPECT_NEAR(mean(R"(<integrator type="path"/>)" + scene).y, 1, 1e-6);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("volpath")));
}

TEST_F(MitsubaTest, BadInputIsRefusedWithItsLineAndCause) {
  folder_.write("outside.xml", "<scene/>");
  for (const auto& [contents, cause] : Refusals{
           {R"(<shape type="spere"/>)", "did you mean 'sphere'"},
           {R"(<shape type="sphere">)", "XML"},
           {R"(<shape type="sphere"><float name="radius" value="big"/></shape>)", "big"},
           {R"(<shape type="sphere"><float name="radius" value="$r"/></shape>)", "$r has no value"},
           {R"(<shape type="sphere"><ref id="none"/></shape>)", "none"},
           {R"(<shape type="obj"><string name="filename" value="none.obj"/></shape>)", "missing"},
           {R"(<bsdf type="twosided" id="a"><ref id="a"/></bsdf><shape type="disk"><ref id="a"/></shape>)",
            "cycle"},
           {R"(<include filename="a.xml"/>)", "cycle"},
           {R"(<include filename="../outside.xml"/>)", "--allow-read"}}) {
    EXPECT_THAT(refusal("a.xml", file_of(contents)), AllOf(HasSubstr("a.xml:2: "), HasSubstr(cause)))
        << contents;
  }
  EXPECT_THAT(refusal("a.xml", "<robot/>"), HasSubstr("Mitsuba"));
}

}  // namespace
}  // namespace raywright
