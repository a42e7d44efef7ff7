#include "support/program.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace raywright {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Command : public testing::Test, public Workplace {
 protected:
  Command() { write("wedge.obj", kWedgeObj); }

  void expect_refusal(const std::string& arguments, int status, const std::string& cause) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.err, AllOf(StartsWith("error: "), HasSubstr(cause)));
    EXPECT_EQ(outcome.out, "");
  }
};

TEST_F(Command, NamesThePictureAfterTheModelAndSaysNothing) {
  const Outcome outcome = run("render wedge.obj --size 64x36");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
  EXPECT_EQ(decode_image(read_file(path() / "wedge.png"), "").size, (Size{64, 36}));
  EXPECT_EQ(run("render wedge.obj --size 8x8 --raw -o new/folder/").status, 0);
  EXPECT_TRUE(exists(path() / "new/folder/wedge.png"));
}

TEST_F(Command, ATransparentBackgroundKeepsTheShadow) {
  const auto shaded_pixels = [&](const std::string& options) {
    const Image<Rgba8> image =
        picture("render wedge.obj --size 96x64 --up x --background transparent " + options);
    EXPECT_EQ(image.at(0, 0).a, 0);
    return std::ranges::count_if(image.pixels, [](Rgba8 pixel) { return pixel.a > 20 && pixel.b == 0; });
  };
  EXPECT_GT(shaded_pixels(""), 100);
  EXPECT_EQ(shaded_pixels("--no-ground"), 0);
}

TEST_F(Command, ADenoisedPicturesCornersAreLikeTheirNeighbours) {
  const Image<Rgba8> image = picture("render wedge.obj --size 64x48 --material steel --quality draft");
  for (const auto& [corner, inside] : {std::pair{image.at(0, 0), image.at(3, 3)},
                                       {image.at(63, 0), image.at(60, 3)},
                                       {image.at(63, 47), image.at(60, 44)}}) {
    EXPECT_NEAR(corner.r - corner.g, inside.r - inside.g, 2);
    EXPECT_NEAR(corner.b - corner.g, inside.b - inside.g, 2);
  }
}

TEST_F(Command, ABackgroundColourComesOutExactly) {
  EXPECT_EQ(picture("render wedge.obj --size 64x36 --background white").at(2, 2), (Rgba8{255, 255, 255}));
  EXPECT_EQ(picture("render wedge.obj --size 64x36 --background '#123456' --exposure 2").at(63, 35),
            (Rgba8{0x12, 0x34, 0x56}));
}

TEST_F(Command, TheAlbedoPassShowsTheColourAskedFor) {
  const Image<Rgba8> image =
      picture("render wedge.obj --size 32x32 --color e8641b --pass albedo --no-ground");
  EXPECT_GT(std::ranges::count(image.pixels, Rgba8{0xe8, 0x64, 0x1b}), 50);
}

TEST_F(Command, InfoListsPartsAndMaterialsWhateverTheirEncoding) {
  write("lid.mtl", "newmtl paint\nKd 1 0 0\n");
  write("lid.obj",
        "mtllib lid.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no lid\nusemtl paint\nf 1 2 3\no b\xF6x\nf 1 2 "
        "4\n");
  EXPECT_THAT(run("info lid.obj").out, AllOf(HasSubstr("open edges"), HasSubstr("paint (#ff0000)")));
  EXPECT_EQ(nlohmann::json::parse(run("info lid.obj --json").out)["parts"],
            nlohmann::json({"lid", "b\uFFFDx"}));
  EXPECT_EQ(nlohmann::json::parse(run("info lid.obj --json --object lid").out)["triangles"], 1);
  write("empty.lua", "return rw.scene{}");
  EXPECT_EQ(nlohmann::json::parse(run("info empty.lua --json").out)["bounds"]["max"],
            nlohmann::json({0, 0, 0}));
}

TEST_F(Command, InfoGivesTheFigures) {
  const auto info = nlohmann::json::parse(run("info wedge.obj --json").out);
  EXPECT_EQ(info["triangles"], 4);
  EXPECT_EQ(info["bounds"]["max"], nlohmann::json({3, 2, 1}));
  EXPECT_NEAR(info["volume"], 1, 1e-12);
  EXPECT_NEAR(info["area"], 9, 1e-12);
}

TEST_F(Command, TraceAnswersEachLineInUnitsOfItsDirection) {
  EXPECT_EQ(run("trace wedge.obj", "0.5 0.5 -4 0 0 2\r\n\n9 9 9 1 0 0").out, "2 0 0 -1\nmiss\n");
  EXPECT_THAT(run("trace wedge.obj", "0 0 0 0 0 1\n1 2 3\n").err,
              HasSubstr("standard input:2: expected six numbers"));
}

TEST_F(Command, WrongUsageGetsStatusTwoAndAHint) {
  expect_refusal("render wedge.obj --colour red", 2, "did you mean '--color'?");
  expect_refusal("wedge.obj", 2, "raywright render wedge.obj");
  expect_refusal("render wedge.obj --size 12", 2, "--size: expected a width and a height");
  expect_refusal("render wedge.obj --material wood", 2, "steel");
  expect_refusal("render wedge.obj --view 30,nan", 2, "--view");
}

TEST_F(Command, BadInputOrOutputIsRefusedAndNothingIsLost) {
  write("earlier.png", "earlier");
  expect_refusal("render absent.stl -o earlier.png", 1, "absent.stl");
  expect_refusal("render wedge.obj --spp 1000000 -o earlier.png/a.png", 1, "earlier.png");
  expect_refusal("render wedge.obj -o a.docx", 1, ".png");
  expect_refusal("render wedge.obj --size 900000x2", 1, "at most");
  expect_refusal("render wedge.obj --background transparent -o a.jpg", 1, "transparent");
  EXPECT_EQ(read_file(path() / "earlier.png"), "earlier");
}

TEST_F(Command, NeverOverwritesATextureOfItsModel) {
  const std::string texture = encode_image(Image<Rgba8>({2, 2}), ImageFormat::kPng);
  write("chair.png", texture);
  write("chair.mtl", "newmtl seat\nmap_Kd chair.png\n");
  write("chair.obj", "mtllib chair.mtl\nusemtl seat\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  expect_refusal("render chair.obj -o chair.png", 1, "overwrite");
  EXPECT_THAT(run("render chair.obj --size 8x8 --raw").err, HasSubstr("goes to chair.obj.png"));
  EXPECT_TRUE(exists(path() / "chair.obj.png"));

  // Nor may another input's picture, though the chair is read only after it.
  write("other/chair.obj", kWedgeObj);
  write("seat.obj", read_file(path() / "chair.obj"));
  EXPECT_EQ(run("render other/chair.obj seat.obj --size 8x8 --raw").status, 0);
  EXPECT_EQ(read_file(path() / "chair.png"), texture);
}

TEST_F(Command, ManyInputsEachGetAPictureOfTheirOwn) {
  for (const char* name : {"a/part.obj", "b/c/part.obj", "b/c/Part.OBJ", "part #1.obj"})
    write(name, kWedgeObj);
  write("bad.obj", "f 1 2 3\n");
  const Outcome outcome =
      run("render a/*.obj bad.obj b/c/* part*.obj wedge.obj ./wedge.obj --size 8x8 --raw -o pictures");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("error: bad.obj:1"), HasSubstr("1 of 7 inputs failed: bad.obj")));
  EXPECT_EQ(shell("find pictures -type f | LC_ALL=C sort").out,
            "pictures/a/part.png\npictures/b/c/Part.OBJ.png\npictures/b/c/part.obj.png\npictures/part "
            "#1.png\npictures/wedge.png\n");
  expect_refusal("render wedge.obj bad.obj -o both.png", 1, "name a folder");
}

/// What an option asks for may be so already, as with --no-denoise, so those are not tried.
TEST_F(Command, EachOptionChangesThePictureOrSaysWhyNot) {
  write("scene.lua", R"(return rw.scene{ rw.camera{ from = {0, 3, 6} }, rw.environment{ color = 0.3 },
    rw.sphere{ material = rw.metal{ roughness = 0 } }, rw.box{ min = {-2, -2, -2}, max = {2, -1, 2} } })");
  write("sky.pfm", encode_image(Image<Rgba>({2, 1}, Rgba{{1, 0, 0}}), ImageFormat::kPfm));
  const auto expect_heard = [&](const std::string& job, std::initializer_list<const char*> options) {
    const std::string command = "render " + job + " --size 16x12 --quality draft --threads 1 -o - ";
    const std::vector<Rgba8> plain = decode_image(run(command).out, job).pixels;
    for (const char* option : options) {
      const Outcome outcome = run(command + option);
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(decode_image(outcome.out, job).pixels == plain,
                outcome.err.find("no effect") != std::string::npos)
          << job << " " << option << ": " << outcome.err;
    }
  };
  for (const std::string way :
       {"--method raycast", "--method zbuffer", "--method wireframe", "--pass albedo", "--pass depth"}) {
    expect_heard("wedge.obj " + way,
                 {"--exposure 1", "--color red", "--lighting sunset", "--environment sky.pfm", "--spp 9",
                  "--time 0.01", "--bounces 1", "--hidden-lines", "--edges", "--sun 0,20"});
  }
  expect_heard("scene.lua --method whitted",
               {"--no-ground", "--bounces 1", "--frames 3", "--fps 3", "--frame-range 0", "--camera 1",
                "--animation 1", "--dialect old", "--format jpg", "--format mp4", "--resume",
                "--skip-existing", "--mpi", "--seed 1"});
  expect_heard("wedge.obj --method whitted --environment sky.pfm", {"--lighting night", "--camera 1"});
  EXPECT_THAT(run("render wedge.obj --size 8x8 --raw --format jpg -o a.png").err,
              HasSubstr("--format has no effect"));
  EXPECT_EQ(run("render wedge.obj --size 8x8 --raw --format jpg -o a.jpeg").err, "");
}

}  // namespace
}  // namespace raywright
