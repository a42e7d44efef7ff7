#include <gmock/gmock.h>

#include "support/program.h"

namespace raywright {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Moving : public testing::Test, public Workplace {
 protected:
  Moving() { write("wedge.obj", kWedgeObj); }

  Image<Rgba8> image(const std::string& name) const { return decode_image(read_file(path() / name), name); }
  std::string listing() const { return shell("LC_ALL=C ls -A").out; }

  static constexpr const char* kQuick = " --size 48x32 --method whitted ";
};

TEST_F(Moving, AnMp4IsTaggedAndHasThePicturesColours) {
  const std::string job =
      "turntable wedge.obj --frames 3 --size 65x49 --method raycast --background '#c83214' ";
  ASSERT_EQ(run(job + "-o '-i $(x) %d.mp4'").status, 0);
  EXPECT_EQ(listing(), "-i $(x) %d.mp4\nwedge.obj\n");
  EXPECT_EQ(shell("mv ./*.mp4 v.mp4; ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                  "stream=codec_name,width,height,pix_fmt,color_space,color_transfer,color_primaries,nb_read_"
                  "frames v.mp4")
                .out,
            "h264,66,50,yuv420p,bt709,iec61966-2-1,bt709,3\n");
  ASSERT_EQ(
      shell("ffmpeg -v error -i v.mp4 -frames:v 1 -sws_flags accurate_rnd+full_chroma_int first.png").status,
      0);
  const Rgba8 corner = image("first.png").at(65, 49);
  EXPECT_NEAR(corner.r, 0xc8, 2);
  EXPECT_NEAR(corner.g, 0x32, 2);
  EXPECT_NEAR(corner.b, 0x14, 2);
}

TEST_F(Moving, AWebmAndAGifKeepTheirAlpha) {
  for (const std::string decoder : {"-c:v libvpx-vp9 -i v.webm", "-i v.gif"}) {
    const std::string name = decoder.substr(decoder.rfind(' '));
    ASSERT_EQ(
        run(std::string("turntable wedge.obj --frames 2 --background transparent") + kQuick + "-o" + name)
            .status,
        0);
    ASSERT_EQ(shell("ffmpeg -y -v error " + decoder + " -frames:v 1 -pix_fmt rgba first.png").status, 0);
    const Image<Rgba8> first = image("first.png");
    EXPECT_EQ(first.at(0, 0).a, 0) << name;
    EXPECT_GT(std::ranges::count_if(first.pixels, [](Rgba8 pixel) { return pixel.a > 250; }), 50) << name;
  }
}

TEST_F(Moving, WithoutFfmpegNothingIsRenderedAndIfItFailsTheFramesAreKept) {
  const std::string job = std::string("\"$RW\" turntable wedge.obj --frames 3") + kQuick;
  EXPECT_THAT(shell("PATH=/nowhere " + job).err, AllOf(HasSubstr("error: wedge.mp4"), HasSubstr("ffmpeg")));
  EXPECT_EQ(listing(), "wedge.obj\n");

  permissions(write("broken/ffmpeg", "#!/bin/sh\necho out of order; exit 1"),
              std::filesystem::perms::owner_all);
  const Outcome failed = shell("PATH=$PWD/broken " + job);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err,
              HasSubstr("ffmpeg failed: out of order; the frames are kept in wedge.mp4.checkpoint"));
  EXPECT_EQ(image("wedge.mp4.checkpoint/000002.png").size, (Size{48, 32}));

  EXPECT_EQ(shell(job + "--resume && " + job + "-o whole.mp4 && cmp wedge.mp4 whole.mp4").status, 0);
  EXPECT_EQ(listing(), "broken\nwedge.mp4\nwedge.obj\nwhole.mp4\n");
}

TEST_F(Moving, APartOfATurnHasTheFramesOfTheWhole) {
  // So many frames lend each other their light.
  const std::string job = "turntable wedge.obj --size 32x24 --frames 120 ";
  ASSERT_EQ(run(job + "--frame-range 0:3 -o a/#.png").status, 0);
  ASSERT_EQ(run(job + "--frame-range 2:2 --threads 1 -o two.png").status, 0);
  EXPECT_EQ(shell("ls a").out, "0.png\n1.png\n2.png\n3.png\n");
  EXPECT_EQ(read_file(path() / "a/2.png"), read_file(path() / "two.png"));
  EXPECT_THAT(run(job + "--frame-range 120:130").err, HasSubstr("the last frame, which is 119"));
  EXPECT_THAT(run(job + "-o one.png").err, HasSubstr("cannot go in one picture"));
  EXPECT_THAT(run("render wedge.obj -o still.mp4").err, HasSubstr("raywright turntable"));
}

TEST_F(Moving, APartOfAVideoHasANameOfItsOwnAndAFastGifKeepsItsLength) {
  ASSERT_EQ(
      run(std::string("turntable wedge.obj --frames 12 --fps 120 --frame-range 0:11 --format gif") + kQuick)
          .status,
      0);
  EXPECT_EQ(shell("ffprobe -v error -of csv=p=0 -show_entries format=duration wedge.0-11.gif").out,
            "0.100000\n");
}

TEST_F(Moving, SkipExistingKnowsWhatLaterFramesRead) {
  write("late.obj", kWedgeObj);
  write("late.lua", R"(return rw.animation{ seconds = 6, fps = 1, function(t) return rw.scene{
    camera = rw.camera{ from = {0, 0, 9} }, rw.environment{}, t == 2 and rw.model "late.obj" } end })");
  const std::string job = std::string("render late.lua --skip-existing -o f#.png") + kQuick;
  ASSERT_EQ(run(job).status, 0);
  const auto written = [&] { return last_write_time(path() / "f1.png"); };
  const auto first = written();
  remove(path() / "f4.png");
  ASSERT_EQ(run(job).status, 0);
  EXPECT_EQ(written(), first);
  EXPECT_TRUE(exists(path() / "f4.png"));
  const std::string before = read_file(path() / "f2.png");
  write("late.obj", "v 0 0 0\nv -2 0 0\nv 0 2 0\nf 1 2 3\n");
  ASSERT_EQ(run(job).status, 0);
  EXPECT_NE(image("f2.png").pixels, decode_image(before, "").pixels);
}

TEST_F(Moving, CtrlCLeavesThePictureSoFar) {
  // Sent too early, the signal finds nothing to keep.
  const Outcome outcome = shell(R"(for wait in 0.2 1 5 20; do
    "$RW" render wedge.obj --size 24x16 --spp 16000000 --raw & sleep $wait; kill -INT $!; wait $!; status=$?
    test -e wedge.partial.png && exit $status
  done)");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(outcome.err, HasSubstr("--resume"));
  EXPECT_EQ(listing(), "wedge.obj\nwedge.partial.png\nwedge.png.checkpoint\n");
}

}  // namespace
}  // namespace raywright
