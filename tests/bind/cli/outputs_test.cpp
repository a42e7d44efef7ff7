// Which files a job replaces, and which it leaves.
#include <gmock/gmock.h>

#include "support/program.h"

namespace raywright {
namespace {

using testing::HasSubstr;

class UsersFiles : public testing::Test, public Workplace {
 protected:
  UsersFiles() { write("chair.obj", kWedgeObj); }

  /// Returns what it said.
  std::string make(const std::string& arguments) const {
    const Outcome outcome = run(arguments + " --size 16x12 --method raycast");
    EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.err;
    return outcome.err;
  }

  /// Whether the command wrote the file anew.
  bool writes(const std::string& name, const std::string& arguments) const {
    const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(9);
    last_write_time(path() / name, long_ago);
    make(arguments);
    return last_write_time(path() / name) > long_ago + std::chrono::hours(1);
  }

  std::string bytes(const std::string& name) const { return read_file(path() / name); }
  std::string files() const { return shell("find . ! -type d | cut -c3- | LC_ALL=C sort | xargs").out; }

  static std::string course_scene(const std::string& shape, const std::string& picture) {
    return "gr.render(gr." + shape + "('s'), '" + picture +
           "', 8, 8, {0,0,5}, {0,0,-1}, {0,1,0}, 50, {1,1,1}, {})\n";
  }
};

TEST_F(UsersFiles, InEveryFormatOnlyOurOwnOutputIsReplaced) {
  for (const std::string format : {"png", "jpg", "webp", "exr", "pfm", "mp4", "webm", "gif"}) {
    const bool is_video = format == "mp4" || format == "webm" || format == "gif";
    const std::string job =
        (is_video ? "turntable --frames 2" : "render") + (" chair.obj --format " + format);
    const std::string nearby = "chair.obj." + format;
    write("chair." + format, "a photograph");
    EXPECT_THAT(make(job), HasSubstr("goes to " + nearby));
    EXPECT_FALSE(writes(nearby, job + " --skip-existing")) << format;
    EXPECT_TRUE(writes(nearby, job + " --skip-existing --color red")) << format;
    EXPECT_EQ(bytes("chair." + format), "a photograph");
    // Another program must still read it.
    EXPECT_EQ(shell("ffprobe -v error -of csv=p=0 -show_entries stream=width,height " + nearby).out,
              "16,12\n");
    EXPECT_THAT(shell("ffmpeg -v error -i " + nearby + " -f framecrc -").out, HasSubstr("\n0, ")) << format;

    std::string retouched = bytes(nearby);
    retouched[retouched.size() / 2] ^= 1;
    write(nearby, retouched);
    EXPECT_THAT(make(job), HasSubstr("goes to chair.obj-2." + format));
    EXPECT_EQ(bytes(nearby), retouched);
  }
}

TEST_F(UsersFiles, OnlyANameThatIsGivenIsWrittenThroughALink) {
  write("thesis.png", "three years");
  create_symlink("thesis.png", path() / "chair.png");
  create_symlink("nowhere.png", path() / "chair.obj.png");
  make("render chair.obj");
  EXPECT_EQ(bytes("thesis.png"), "three years");
  EXPECT_EQ(files(), "chair.obj chair.obj-2.png chair.obj.png chair.png thesis.png\n");
  make("render chair.obj -o chair.png");
  EXPECT_EQ(bytes("thesis.png"), bytes("chair.obj-2.png"));
}

TEST_F(UsersFiles, AFileThatComesDuringTheRenderStays) {
  // The script waits in its third frame, which is after the name is chosen.
  write("slow.lua", R"(return rw.animation{ seconds = 6, fps = 1, function(t)
    while t == 2 and not io.open("go") do end
    return rw.scene{ rw.camera{ from = {0, 0, 9} }, rw.environment{} } end })");
  const Outcome outcome = shell(R"("$RW" render slow.lua --size 8x8 --raw --script-seconds 200 & job=$!
    until test -e slow.mp4.checkpoint/state || ! kill -0 $job; do sleep 0.02; done
    printf holiday >slow.mp4; touch go; wait $job)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(bytes("slow.mp4"), "holiday");
  EXPECT_EQ(files(), "chair.obj go slow.lua slow.lua.mp4 slow.mp4\n");
}

TEST_F(UsersFiles, APictureDoesNotBecomeItsModelsMissingTexture) {
  write("chair.mtl", "newmtl seat\nmap_Kd C:\\maps\\Chair.PNG\n");
  write("chair.obj", "mtllib chair.mtl\nusemtl seat\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  make("render chair.obj");
  EXPECT_EQ(files(), "chair.mtl chair.obj chair.obj.png\n");
}

TEST_F(UsersFiles, FramesGoElsewhereTogether) {
  write("chair_0007.png", "a photograph");
  EXPECT_THAT(make("turntable chair.obj --frames 2 --format png"), HasSubstr("go to chair_####.obj.png"));
  EXPECT_EQ(files(), "chair.obj chair_0000.obj.png chair_0001.obj.png chair_0007.png\n");
}

TEST_F(UsersFiles, AShorterTurnRemovesTheRestOfItsOwnFramesAndNothingElse) {
  make("turntable chair.obj --frames 5 -o 'f#.png'");
  make("turntable chair.obj --frames 2 -o 'f1#.png'");
  make("render chair.obj -o f7.png");
  write("f8.png", "a photograph");
  EXPECT_THAT(make("turntable chair.obj --frames 2 -o 'f#.png'"),
              HasSubstr("f7.png: this, like 3 more, comes after"));
  EXPECT_EQ(files(), "chair.obj f0.png f1.png f10.png f11.png f7.png f8.png\n");
}

TEST_F(UsersFiles, SkipExistingGoesByBytesAndOptions) {
  write("parts/seat.mtl", "newmtl seat\nKd 1 0 0\n");
  write("parts/seat.obj", "mtllib seat.mtl\nusemtl seat\n" + std::string(kWedgeObj));
  const std::string job = "render parts/seat.obj --skip-existing";
  make(job);
  EXPECT_FALSE(writes("seat.png", job + " --threads 1"));
  rename(path() / "parts", path() / "moved");
  EXPECT_FALSE(writes("seat.png", "render moved/seat.obj --skip-existing"));
  rename(path() / "moved", path() / "parts");

  const auto date = last_write_time(path() / "parts/seat.mtl");
  last_write_time(write("parts/seat.mtl", "newmtl seat\nKd 0 1 0\n"), date);
  EXPECT_TRUE(writes("seat.png", job));
  EXPECT_TRUE(writes("seat.png", job + " --zoom 2"));
  EXPECT_TRUE(writes("seat.png", job));
}

TEST_F(UsersFiles, AFrameIsCurrentInAnyRange) {
  const std::string job = "turntable chair.obj --frames 4 -o 'f#.png' --skip-existing";
  make(job + " --frame-range 0:1");
  EXPECT_FALSE(writes("f1.png", job));
  rename(path() / "f3.png", path() / "f2.png");
  EXPECT_TRUE(writes("f2.png", job));
}

TEST_F(UsersFiles, ResumeLeavesWhatABatchHasFinished) {
  write("table.obj", kWedgeObj);
  make("render chair.obj");
  EXPECT_FALSE(writes("chair.png", "render chair.obj table.obj --resume"));
  EXPECT_EQ(files(), "chair.obj chair.png table.obj table.png\n");
}

TEST_F(UsersFiles, ScenesThatNameOnePictureEachGetTheirOwn) {
  write("ann/a4.lua", course_scene("sphere", "sample.png") + course_scene("cube", "own"));
  write("bob/first.lua", course_scene("cube", "sample.png"));
  write("bob/second.lua", course_scene("cone", "sample"));
  for (int round = 0; round < 2; ++round) EXPECT_EQ(make("render */*.lua -o marks/"), "");
  EXPECT_EQ(shell("cd marks; find . -type f | LC_ALL=C sort | xargs").out,
            "./ann/sample.png ./bob/first/sample.png ./bob/second/sample.png ./own.png\n");
}

TEST_F(UsersFiles, ACourseSceneReplacesNothingAndLosesNoPicture) {
  write("twice.lua", course_scene("sphere", "a.png") + course_scene("cube", "a.png") +
                         course_scene("cube", "b.jpg") + course_scene("cube", "twice.lua"));
  write("b.jpg", "a photograph");
  make("render twice.lua");
  EXPECT_EQ(files(), "a.lua.png a.png b.jpg b.lua.jpg chair.obj twice.lua twice.lua.png\n");
  const auto pixels = [&](const std::string& name) { return decode_image(bytes(name), name).pixels; };
  EXPECT_EQ(pixels("a.png"), pixels("twice.lua.png"));
  EXPECT_NE(pixels("a.png"), pixels("a.lua.png"));
}

}  // namespace
}  // namespace raywright
