// Parts, engineering views and passes, as a user asks for them.
#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "image/texture_file.h"
#include "support/boxes.h"
#include "support/program.h"

namespace raywright {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class StudioCommand : public testing::Test, public Workplace {
 protected:
  StudioCommand() {
    write("two.obj", obj_of({{"left lid", {{-3, 0, 0}, {-1, 2, 2}}}, {"body", {{1, 0, 0}, {3, 2, 2}}}}));
    write("cube.obj", obj_of({{"cube", {{0, 0, 0}, {2, 2, 2}}}}));
  }

  Image<Rgba8> cut_out(const std::string& arguments) const {
    return picture("render --size 120x80 --quality draft --background transparent --no-ground " + arguments);
  }

  /// The colour in the middle of each thing along the middle row, as 0xrrggbb.
  std::vector<int> albedos(const std::string& arguments) const {
    const Image<Rgba8> image = cut_out("--view front --ortho --pass albedo " + arguments);
    std::vector<int> colors;
    for (int x = 2; x + 2 < image.size.width; ++x) {
      const Rgba8 pixel = image.at(x, 40);
      const int color = pixel.r << 16 | pixel.g << 8 | pixel.b;
      if (pixel.a == 255 && pixel == image.at(x + 2, 40) && (image.at(x - 2, 40) != pixel) &&
          image.at(x - 1, 40) == pixel)
        colors.push_back(color);
    }
    return colors;
  }

  std::vector<nlohmann::json> report(const std::string& arguments) const {
    std::vector<nlohmann::json> lines;
    std::istringstream out(run(arguments + " --json").out);
    for (std::string line; std::getline(out, line);) lines.push_back(nlohmann::json::parse(line));
    return lines;
  }

  /// Of a PFM that we wrote, whose values may be negative.
  Image<Color> floats(const std::string& name, Size size) const {
    const std::string bytes = read_file(path() / name);
    Image<Color> image(size);
    for (int y = 0; y < size.height; ++y)
      std::memcpy(&image.at(0, y), &bytes[bytes.size() - sizeof(Color) * size.width * (y + 1)],
                  sizeof(Color) * size.width);
    return image;
  }

  void expect_refusal(const std::string& arguments, int status, const std::string& cause) const {
    const Outcome outcome = run("render " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
};

Vec2d projected(const nlohmann::json& camera, Vec3d point) {
  Vec3d seen;
  for (int i = 0; i < 3; ++i) {
    const std::array<double, 4> row = camera["world_to_camera"][i];
    seen[i] = dot(point, {row[0], row[1], row[2]}) + row[3];
  }
  if (camera["orthographic"]) seen.z = 1;
  const std::array<std::array<double, 3>, 3> intrinsics = camera["intrinsics"];
  return {intrinsics[0][0] * seen.x / seen.z + intrinsics[0][2],
          intrinsics[1][1] * seen.y / seen.z + intrinsics[1][2]};
}

TEST_F(StudioCommand, TheLaterLookWinsAndTheRestKeepTheModels) {
  EXPECT_THAT(albedos("two.obj --color 102030 --part 'LEFT*=matte,#d01010'"),
              ElementsAre(0xd01010, 0x102030));
  EXPECT_THAT(albedos("two.obj --part 'b?dy=#00ff00' --part '*=#0000ff'"), ElementsAre(0x0000ff, 0x0000ff));
  EXPECT_THAT(albedos("two.obj --part '*=#0000ff' --part 'b?dy=#00ff00'"), ElementsAre(0x0000ff, 0x00ff00));
  EXPECT_THAT(albedos("two.obj --part 'body=#00ff00' --hide '*lid'"), ElementsAre(0x00ff00));
}

TEST_F(StudioCommand, PartsOfOneSurfaceAndOfScriptsCanBeChosenToo) {
  write("joined.obj", obj_of({{"a", {{0, 0, 0}, {2, 2, 2}}}, {"b", {{2, 0, 0}, {4, 2, 2}}}}, "g"));
  EXPECT_THAT(albedos("joined.obj --part a=#ff0000 --part b=#0000ff"), ElementsAre(0xff0000, 0x0000ff));
  write("scene.lua",
        R"(return rw.studio{ material = rw.diffuse{ color = "#00ff00" }, rw.sphere{ name = "ball" },
    rw.group{ name = "pair", rw.sphere{ name = "ball", center = {3, 0, 0} }, rw.sphere{ center = {6, 0, 0} } } })");
  EXPECT_THAT(albedos("scene.lua --part ball=#ff0000 --part pair=#0000ff"),
              ElementsAre(0xff0000, 0x0000ff, 0x0000ff));
  EXPECT_THAT(albedos("scene.lua --part pair=#0000ff --part ball=#ff0000"),
              ElementsAre(0xff0000, 0xff0000, 0x0000ff));
  EXPECT_THAT(albedos("scene.lua --hide ball"), ElementsAre(0x00ff00));
}

TEST_F(StudioCommand, TellingPartsApartChangesNoShape) {
  std::string cube = obj_of({{"cube", {{0, 0, 0}, {2, 2, 2}}}});
  for (size_t at = 0; (at = cube.find("\nf ", at + 12)) != std::string::npos;)
    cube.insert(at, fmt::format("\ng side{}", at));
  write("sides.obj", cube);
  for (const std::string change : {"--section x", "--explode"}) {
    const std::string command = "render sides.obj --size 40x30 --no-ground --format pfm " + change;
    ASSERT_EQ(run(command + " --pass depth").status, 0);
    const Image<Color> plain = floats("sides.pfm", {40, 30});
    ASSERT_EQ(run(command + " --pass depth,id --part 'side1*=red'").status, 0);
    const Image<Color> told_apart = floats("sides.depth.pfm", {40, 30}),
                       ids = floats("sides.id.pfm", {40, 30});
    std::set<float> seen;
    for (size_t i = 0; i < plain.pixels.size(); ++i) {
      ASSERT_NEAR(told_apart.pixels[i].x, plain.pixels[i].x, 1e-3) << change;
      seen.insert(ids.pixels[i].x);
    }
    EXPECT_GE(seen.size(), 3) << change;
  }
}

TEST_F(StudioCommand, PassesReplaceNoStrangersFileAndAnotherOrderIsNotSkipped) {
  write("out.mask.png", "painted");
  EXPECT_THAT(run("render cube.obj --size 8x8 --pass color,mask -o out.png").err,
              HasSubstr("not one that Raywright made"));
  EXPECT_EQ(read_file(path() / "out.mask.png"), "painted");
  write("wedge.obj", kWedgeObj);
  const auto arranged = [&](const std::string& others) {
    run("render cube.obj " + others + " --arrange --size 32x16 --pass mask --skip-existing");
    return decode_image(read_file(path() / "arranged.png"), "");
  };
  const Image<Rgba8> first = arranged("two.obj wedge.obj");
  EXPECT_NE(arranged("wedge.obj two.obj"), first);
}

TEST_F(StudioCommand, RefusesWhatIsMistypedOrContradictory) {
  expect_refusal("two.obj --part bdoy=red", 1, "no part is named 'bdoy'; the nearest are 'body', 'left lid'");
  expect_refusal("two.obj --hide 'lid*'", 1, "the nearest are 'left lid'");
  expect_refusal("two.obj --part body=rde", 2, "'rde' is no material and no colour");
  expect_refusal("two.obj --part body=red,blue", 2, "names two colours");
  expect_refusal("two.obj --color red --color blue", 2, "--part");
  expect_refusal("two.obj --section w", 2, "expected an axis");
  expect_refusal("two.obj --section y=7", 1, "y runs from 0 to 2");
  expect_refusal("two.obj --views front,side", 2, "side");
  expect_refusal("two.obj --ortho --fov 20", 2, "cannot both");
  expect_refusal("two.obj --pass color,id -o -", 1, "--format exr");
  EXPECT_EQ(run("render two.obj --size 8x8 --color red --color red").status, 0);
}

TEST_F(StudioCommand, GathersFilesInOneUnit) {
  // An inch, beside half of that in a file with no unit.
  write("a.obj", obj_of({{"a", {{-20, 0, 0}, {-7.3, 12.7, 12.7}}}}));
  write("b.gltf",
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0, "scale": [0.0254, 0.0254, 1]},
              {"mesh": 0, "scale": [-0.0254, -0.0254, 1], "translation": [0.0254, 0.0254, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})");
  for (const std::string how : {"combine", "arrange"}) {
    const auto lines =
        report("render a.obj b.gltf --size 300x200 --view front --ortho --pass id --format pfm --" + how);
    ASSERT_EQ(lines.size(), 1);
    const Image<Color> ids = floats(lines[0]["outputs"][0], {300, 200});
    const auto area = [&](const char* name) {
      return static_cast<double>(std::ranges::count(ids.pixels, Color::all(lines[0]["parts"][name])));
    };
    EXPECT_NEAR(area("b") / area("a"), 4, 0.16) << how;
  }
}

TEST_F(StudioCommand, EachCameraTakesAPositionToItsOwnPixel) {
  constexpr Size kSize{90, 60};
  for (const std::string options :
       {"--view 25,15", "--ortho --up z --rotate 10,20,30", "--from 0,1,1 --target 3,1,1",
        "--method zbuffer --zoom 1.5 --pan 1,0,0", "--views iso,bottom"}) {
    const auto line =
        report("render two.obj --size 90x60 --quality draft --pass color,position,mask -o p.pfm " + options)
            .at(0);
    EXPECT_THAT(line["outputs"], ElementsAre("p.color.pfm", "p.position.pfm", "p.mask.pfm"));
    const Image<Color> positions = floats("p.position.pfm", kSize), mask = floats("p.mask.pfm", kSize);
    int covered = 0;
    for (int i = 0; i < kSize.width * kSize.height; ++i) {
      if (mask.pixels[i].x < 1 || positions.pixels[i] == Color{}) continue;
      const int x = i % kSize.width, y = i / kSize.width;
      const auto& camera = !line.contains("cameras") ? line["camera"] : line["cameras"][x / 45];
      const Vec2d place = projected(camera, to_double(positions.pixels[i]));
      ASSERT_LT(std::hypot(place.x - x, place.y - y), 0.02) << options;
      ++covered;
    }
    EXPECT_GT(covered, 200) << options;
  }
}

TEST_F(StudioCommand, PassesGoInLayersOfAnExrAndInDeepPngs) {
  ASSERT_EQ(run("render cube.obj --size 32x32 --quality draft --pass color,normal,depth -o all.exr").status,
            0);
  const Imf::InputFile file((path() / "all.exr").c_str());
  std::vector<std::string> channels;
  for (auto channel = file.header().channels().begin(); channel != file.header().channels().end(); ++channel)
    channels.emplace_back(channel.name());
  EXPECT_THAT(channels, ElementsAre("B", "G", "R", "depth.Y", "normal.B", "normal.G", "normal.R"));

  const std::string png = run("render cube.obj --size 32x32 --from 1,1,7 --pass depth -o -").out;
  const double greatest = std::stod(png.substr(png.find("greatest_depth") + sizeof("greatest_depth"), 16));
  const auto deep = decode_deep_texture(png, "", /*is_srgb=*/false);
  EXPECT_NEAR(deep.value().at(16, 16).x * greatest, 5, 1e-3 + greatest / 65535);
}

TEST_F(StudioCommand, AllPassesMustBeThereForAPictureToBeSkipped) {
  const std::string command = "render cube.obj --size 16x16 --pass mask,id --skip-existing";
  ASSERT_EQ(run(command).status, 0);
  remove(path() / "cube.id.png");
  ASSERT_EQ(run(command).status, 0);
  EXPECT_TRUE(exists(path() / "cube.id.png"));
  EXPECT_EQ(report("turntable cube.obj --size 16x16 --frames 3 --pass mask,id -o 'f_#.png'")
                .at(0)["cameras"]
                .size(),
            3);
  EXPECT_TRUE(exists(path() / "f_2.mask.png") && exists(path() / "f_2.id.png"));
}

TEST_F(StudioCommand, AFolderGivesALineForEachModelAndNamesStayText) {
  write("in/a.obj", obj_of({{"\"</b>\xff", {{0, 0, 0}, {1, 1, 1}}}}));
  write("in/deep/bad.stl", "solid cut\nfacet normal");
  write("in/notes.xml", "<notes/>");
  write("in/.git/c.obj", kWedgeObj);
  write("in/script.lua", "error()");
  const auto lines = report("render in --size 8x8 -o out");
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines[0]["outputs"], ElementsAre("out/a.png"));
  EXPECT_THAT(lines[0]["parts"].begin().key(), testing::StartsWith("\"</b>"));
  EXPECT_THAT(lines[1].value("error", ""), HasSubstr("bad.stl"));
  EXPECT_EQ(run("render in --size 8x8 -o out").status, 1);
  EXPECT_EQ(report("info in").at(0)["triangles"], 12);
  EXPECT_EQ(run("info in").status, 1);
}

/// In pixels' worth of full darkness, along a row.
double ink_across(const Image<Rgba8>& plain, const Image<Rgba8>& lined, int y, int from, int to) {
  double ink = 0;
  for (int x = from; x < to; ++x) ink += 1 - static_cast<double>(lined.at(x, y).g) / plain.at(x, y).g;
  return ink;
}

TEST_F(StudioCommand, LinesLieOnTheBordersOfPartsAndNotOnCurves) {
  write("joined.obj", obj_of({{"a", {{0, 0, 0}, {2, 2, 2}}}, {"b", {{2, 0, 0}, {4, 2, 2}}}}));
  write("ball.lua", "return rw.studio{ rw.sphere{} }");
  for (const std::string method : {"path", "whitted", "zbuffer"}) {
    const auto ink = [&](const std::string& input, int from, int to) {
      const std::string options =
          fmt::format("{} --view front --ortho --color white --method {}", input, method);
      return ink_across(cut_out(options), cut_out(options + " --edges"), 40, from, to);
    };
    EXPECT_NEAR(ink("joined.obj", 55, 65), 1, 0.3) << method;
    EXPECT_NEAR(ink("joined.obj", 20, 55), 0, 0.15) << method;
    EXPECT_EQ(ink("ball.lua", 30, 90), 0) << method;
  }
}

TEST_F(StudioCommand, LayersFadeBeforeTheyCouldAlias) {
  const auto ripple = [&](const std::string& height) {
    const Image<Rgba8> normals =
        cut_out("cube.obj --view front --ortho --pass normal --spp 1 --layers " + height);
    int turns = 0;
    for (int y = 8; y < 72; ++y) turns += normals.at(60, y).g > 129 && normals.at(60, y - 1).g <= 129 ? 1 : 0;
    return turns;
  };
  // The cube is 67 pixels high.
  EXPECT_NEAR(ripple("0.25"), 8, 1);
  EXPECT_EQ(ripple("0.031"), 0);
  EXPECT_EQ(ripple("0.0001"), 0);
}

TEST_F(StudioCommand, ScriptsReadParametersBoundsAndParts) {
  write("scene.lua", R"(
    local model = rw.model "two.obj"
    print(math.type(rw.params.count), rw.params.name, rw.params.absent, model.bounds.size[1], model.parts[2])
    local lid = rw.parts{ model, only = "*lid", material = rw.preset{ "steel" } }
    print(lid.bounds.max[1], rw.parts{ model, hide = { "left*" } }.bounds.center[1])
    return rw.scene{ lid, rw.sky{} })");
  EXPECT_THAT(run("info scene.lua --set count=3 --set name=a=b").err,
              AllOf(HasSubstr("integer"), HasSubstr("a=b"), HasSubstr("nil"), HasSubstr("6.0"),
                    HasSubstr("body"), HasSubstr("-1.0"), HasSubstr("2.0")));
}

}  // namespace
}  // namespace raywright
