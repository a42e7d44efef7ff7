// Checkpoints that released versions wrote. Users keep theirs, so these files are never made again.
#include <gmock/gmock.h>

#include <sstream>

#include "job/checkpoint_format.h"
#include "job/session.h"
#include "support/program.h"

namespace raywright {
namespace {

using testing::HasSubstr;

/// The folder holds a still that was interrupted in the middle of a round, past half of its samples, and a
/// turntable, as a video and as frames, that was interrupted after three of its six frames.
class VersionOne : public testing::Test, public Workplace {
 protected:
  static constexpr const char* kStill = "render wedge.obj --size 16x12 --spp 4096 --raw ";
  static constexpr const char* kTurntable = "turntable wedge.obj --size 16x12 --spp 1024 --raw --frames 6 ";

  VersionOne() { copy(stored_, path(), std::filesystem::copy_options::recursive); }

  void resume(const std::string& command, const std::string& checkpoint) const {
    const Outcome outcome = run(command + " --resume");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("carrying on from " + checkpoint));
    EXPECT_FALSE(exists(path() / checkpoint));
  }

  /// In levels.
  double rms_between(const std::string& name, const std::string& other) const {
    const Image<Rgba8> first = decode_image(read_file(path() / name), name);
    const Image<Rgba8> second = decode_image(read_file(path() / other), other);
    double squares = 0;
    for (size_t i = 0; i < first.pixels.size(); ++i)
      squares +=
          square(first.pixels[i].r - second.pixels.at(i).r) + square(first.pixels[i].b - second.pixels[i].b);
    return std::sqrt(squares / (2 * static_cast<double>(first.pixels.size())));
  }

  std::filesystem::path stored_ = RAYWRIGHT_SOURCE_DIR "/tests/job/version1";
};

TEST_F(VersionOne, AStillResumes) {
  resume(kStill, "wedge.png.checkpoint");
  // The stored samples count in full, under whatever lights they were taken. The rest are like a fresh
  // render's.
  constexpr Size kSize{16, 12};
  constexpr int kSamples = 4096;
  const Film stored =
      CheckpointFile(read_file(stored_ / "wedge.png.checkpoint/state")).scheduler_state(kSize).film;
  Session session({.size = kSize, .samples = kSamples, .raw = true}, load_scene(path() / "wedge.obj"),
                  Session::Kind::kStill);
  Film film = session.prepared_for(0).render();
  for (size_t i = 0; i < film.pixels.size(); ++i) {
    FilmPixel& own = film.pixels[i];
    const float left = 1 - stored.pixels[i].samples / kSamples;
    ASSERT_LT(left, 0.5);
    for (float* count : {&own.samples, &own.subject_samples, &own.catcher_samples}) *count *= left;
    for (Color* sum : {&own.subject, &own.background, &own.caught, &own.unshadowed}) *sum *= left;
    own += stored.pixels[i];
  }
  const Image<Rgba8> expected = session.encoder().for_display(session.postprocess(film));
  const Image<Rgba8> resumed = decode_image(read_file(path() / "wedge.png"), "");
  for (size_t i = 0; i < expected.pixels.size(); ++i) {
    EXPECT_NEAR(resumed.pixels.at(i).r, expected.pixels[i].r, 4) << i;
    EXPECT_NEAR(resumed.pixels.at(i).b, expected.pixels[i].b, 4) << i;
  }
}

TEST_F(VersionOne, FramesResumeAndTheFinishedOnesStay) {
  resume(std::string(kTurntable) + "--format png", "wedge_####.png.checkpoint");
  ASSERT_EQ(run(std::string(kTurntable) + "-o whole/#.png").status, 0);
  for (const std::string frame : {"3", "4", "5"})
    EXPECT_EQ(rms_between("wedge_000" + frame + ".png", "whole/" + frame + ".png"), 0);
  for (const std::string name : {"wedge_0000.png", "wedge_0001.png", "wedge_0002.png"})
    EXPECT_EQ(read_file(path() / name), read_file(stored_ / name));
}

TEST_F(VersionOne, WorkIsFoundWhenAnOlderPictureHasItsName) {
  write("wedge.png", "a draft with no stamp");
  resume(kStill, "wedge.png.checkpoint");
  write("wedge_0005.png", "a draft with no stamp");
  resume(std::string(kTurntable) + "--format png", "wedge_####.png.checkpoint");
  EXPECT_EQ(read_file(path() / "wedge.png"), read_file(path() / "wedge_0005.png"));
  EXPECT_TRUE(exists(path() / "wedge.obj.png"));
  EXPECT_EQ(read_file(path() / "wedge_0002.obj.png"), read_file(stored_ / "wedge_0002.png"));
}

TEST_F(VersionOne, AVideoResumes) {
  resume(kTurntable, "wedge.mp4.checkpoint");
  ASSERT_EQ(run(std::string(kTurntable) + "-o whole.mp4").status, 0);
  ASSERT_EQ(shell("ffmpeg -v error -i wedge.mp4 a%d.png && ffmpeg -v error -i whole.mp4 b%d.png").status, 0);
  // The stored frames have other noise, which the codec carries into the rest. Each is still far nearest to
  // its own.
  for (int frame = 1; frame <= 6; ++frame) {
    const auto apart_from = [&](int other) {
      return rms_between("a" + std::to_string(frame) + ".png", "b" + std::to_string(other) + ".png");
    };
    for (int later = 0; later < 5; ++later)
      EXPECT_LT(apart_from(frame), apart_from((frame + later) % 6 + 1) / 2) << frame;
  }
}

/// A checkpoint holds its options as one text, in the order in which they are declared.
TEST(StoredCheckpoints, OptionsKeepTheOrderOfVersion1) {
  const std::string help = Workplace().shell("\"$RW\" turntable --help").out;
  std::istringstream order(
      "axis center method size background exposure pass material color view up rotate zoom target orbit pan "
      "lighting "
      "environment no-ground quality spp time bounces raw no-denoise seed device frames fps frame-range "
      "through "
      "looking-at linear explode pieces spread patches show-patches hidden-lines plate object camera "
      "animation dialect");
  size_t last = 0;
  for (std::string name; order >> name;) {
    last = help.find("\n  --" + name + " ", last);
    ASSERT_NE(last, std::string::npos) << name;
  }
}

}  // namespace
}  // namespace raywright
