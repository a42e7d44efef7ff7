#include <gmock/gmock.h>

#include "base/digest.h"
#include "base/packing.h"
#include "base/temp_folder.h"
#include "image/image_file.h"
#include "job/checkpoint_format.h"
#include "job/job.h"
#include "support/error_message.h"

namespace raywright {
namespace {

using testing::HasSubstr;

constexpr std::string_view kTurningBox =
    R"(return rw.animation{ seconds = 9, fps = 1, function(t) return rw.scene{
  camera = rw.camera{ from = {0, 3, 8} }, rw.environment{ color = 0.3 }, rw.point_light{ position = {3, 5, 2}, intensity = 40 },
  rw.box{ min = {-1, 0, -1}, max = {1, 1, 1}, rotate = {0, 10 * t, 0} }, rw.disk{ radius = 4 }, t == 2 and rw.model "late.obj" } end })";

class Resuming : public testing::Test, public TempFolder {
 protected:
  /// Stands for the end of the process.
  struct Stop {};

  Resuming() {
    write("late.obj", "v 0 2 0\nv 1 2 0\nv 0 3 0\nf 1 2 3\n");
    job_.inputs = {write("scene.lua", kTurningBox)};
    job_.request.size = {48, 40};
    job_.request.samples = 12;
    job_.request.raw = true;
    job_.request.load.warn = [this](const std::string& message) { warnings_ += message; };
    job_.options = {"render"};
    job_.resumes = true;
  }

  /// Interrupts it at that report of progress. Returns whether it finished.
  bool run(const std::string& output, int last_report = INT32_MAX) {
    reports_ = 0;
    job_.output = path() / output;
    job_.hooks.progress = [this](double) { ++reports_; };
    job_.hooks.interrupted = [this, last_report] { return reports_ >= last_report; };
    job_.hooks.uninterrupted = [this](const std::function<void()>& work) {
      work();
      if (job_.hooks.interrupted()) throw Stop();
    };
    try {
      ProcessGroup alone;
      run_job(job_, alone);
      return true;
    } catch (const Stop&) {
      return false;
    }
  }

  std::string bytes(const std::string& name) const { return read_file(path() / name); }

  Job job_;
  std::atomic<int> reports_ = 0;
  std::string warnings_;
};

TEST_F(Resuming, AStillComesOutTheSameHoweverOftenItIsInterrupted) {
  using enum MethodKind;
  for (const MethodKind method : {kPath, kLight, kPhoton, kWhitted}) {
    job_.request.method = method;
    job_.options.push_back(std::to_string(static_cast<int>(method)));
    // Whitted's method then picks out edges.
    if (method == kWhitted) job_.request = {.size = Size{96, 80}, .method = method};
    run("whole.exr");
    int interruptions = 0;
    while (!run("cut.exr", 3)) ASSERT_LT(++interruptions, 100);
    EXPECT_GT(interruptions, 1);
    EXPECT_EQ(bytes("cut.exr"), bytes("whole.exr")) << static_cast<int>(method);
    EXPECT_TRUE(exists(path() / "cut.partial.exr"));
    EXPECT_FALSE(exists(path() / "cut.exr.checkpoint"));
  }
}

TEST_F(Resuming, FinishedFramesStayAndDamagedOnesAreMadeAgain) {
  job_.request.samples = 1;
  run("whole/#.png");
  const int all_reports = reports_;
  ASSERT_FALSE(run("cut/#.png", all_reports * 7 / 10));
  ASSERT_FALSE(exists(path() / "cut/8.png"));
  const auto first_written = last_write_time(path() / "cut/0.png");
  write("cut/1.png", "damaged");
  ASSERT_TRUE(run("cut/#.png"));
  EXPECT_EQ(last_write_time(path() / "cut/0.png"), first_written);
  for (const std::string frame : {"0", "1", "2", "5", "6", "8"})
    EXPECT_EQ(bytes("cut/" + frame + ".png"), bytes("whole/" + frame + ".png"));
  EXPECT_FALSE(exists(path() / "cut/#.png.checkpoint"));
}

TEST_F(Resuming, EachFrameAddsOneRecordAndARecordThatIsCutShortLosesOneFrame) {
  job_.request.samples = 1;
  run("whole/#.png");
  ASSERT_FALSE(run("cut/#.png", reports_ * 7 / 10));
  const auto listed = [&](std::string_view journal) {
    return CheckpointFile(bytes("cut/#.png.checkpoint/state"), journal).frames().size();
  };
  const std::string journal = bytes("cut/#.png.checkpoint/journal");
  const size_t finished = names_starting_with(path() / "cut", "").size() - 1;
  ASSERT_GT(finished, 3U);
  EXPECT_EQ(listed(""), 0U);
  EXPECT_EQ(listed(journal), finished);
  EXPECT_EQ(listed(journal.substr(0, journal.size() - 1)), finished - 1);
  EXPECT_EQ(listed(std::string(journal).replace(journal.size() - 20, 1, "~")), finished - 1);

  write("cut/#.png.checkpoint/journal", journal.substr(0, journal.size() - 1));
  const auto first_written = last_write_time(path() / "cut/0.png");
  ASSERT_FALSE(run("cut/#.png", 1));
  EXPECT_GE(listed(bytes("cut/#.png.checkpoint/journal")), finished);
  ASSERT_TRUE(run("cut/#.png"));
  EXPECT_EQ(last_write_time(path() / "cut/0.png"), first_written);
  for (int frame = 0; frame < 9; ++frame) {
    const std::string name = std::to_string(frame) + ".png";
    EXPECT_EQ(bytes("cut/" + name), bytes("whole/" + name));
  }
}

TEST_F(Resuming, ACheckpointOfSomethingElseIsRefusedWithTheReason) {
  job_.request.samples = 1;
  ASSERT_FALSE(run("#.png", 6));
  const std::string state = bytes("#.png.checkpoint/state");
  const auto refusal = [&] { return error_message([&] { run("#.png"); }); };

  job_.options = {"render", "--seed 1"};
  EXPECT_THAT(refusal(), HasSubstr("other options, by 'render'"));
  job_.options = {"render"};
  for (const std::string name : {"scene.lua", "late.obj"}) {
    const std::string original = bytes(name);
    write(name, original + "\n");
    EXPECT_THAT(refusal(), HasSubstr(name + " has changed"));
    write(name, original);
  }
  for (const std::string& damaged :
       {state.substr(0, state.size() - 1), std::string(state).replace(40, 1, "~"), std::string()}) {
    write("#.png.checkpoint/state", damaged);
    EXPECT_THAT(refusal(), HasSubstr("damaged"));
  }
  job_.resumes = false;
  EXPECT_TRUE(run("#.png"));
  EXPECT_THAT(warnings_, HasSubstr("starting afresh"));
}

TEST_F(Resuming, AnotherRenderToTheSameNameLeavesTheWorkDoneSoFar) {
  for (const std::string name : {"a.png", "a#.png"}) {
    const auto start = [&](int samples, int frames, int last_report) {
      job_.request.samples = samples;
      job_.request.motion.frames = name == "a.png" ? std::nullopt : std::optional(frames);
      job_.options = {"render", std::to_string(samples)};
      job_.resumes = false;
      return run(name, last_report);
    };
    ASSERT_TRUE(start(12, 5, INT32_MAX));
    const int all_reports = reports_;
    const std::string first = name == "a.png" ? name : "a0.png", whole = bytes(first);
    remove(path() / first);
    ASSERT_FALSE(start(12, 5, all_reports * 8 / 10));
    ASSERT_FALSE(start(16, 5, all_reports / 2));
    ASSERT_TRUE(start(1, 1, INT32_MAX));
    EXPECT_FALSE(exists(path() / "a1.png"));

    ASSERT_TRUE(start(12, 5, INT32_MAX));
    EXPECT_LT(reports_, all_reports / 2) << name;
    EXPECT_EQ(bytes(first), whole);
    EXPECT_FALSE(exists(path() / (name + ".checkpoint")));
    EXPECT_TRUE(exists(path() / (name + ".2.checkpoint/state")));
  }
}

TEST_F(Resuming, NothingIsWrittenThroughACheckpointsLinks) {
  write("elsewhere/state", "a thesis");
  create_directory_symlink("elsewhere", path() / "a#.png.checkpoint");
  create_directory(path() / "a#.png.2.checkpoint");
  create_symlink("../elsewhere/state", path() / "a#.png.2.checkpoint/state");
  job_.request.samples = 1;
  job_.resumes = false;
  ASSERT_TRUE(run("a#.png"));
  EXPECT_EQ(bytes("a#.png.checkpoint/state") + bytes("a#.png.2.checkpoint/state"), "a thesisa thesis");
}

TEST_F(Resuming, ACheckpointOfVersionOneOpens) {
  const auto stored = [&](uint32_t version) {
    Packer file{"Raywright checkpoint\n"};
    file.put(version).put(uint32_t{0}).put_list(std::string_view("render"));
    file.put(uint64_t{1}).put_list(std::string_view("/elsewhere/scene.lua")).put(digest(kTurningBox));
    // Two pixels, whose round of four samples is over, and no blocks that need more.
    file.put(std::array<int32_t, 5>{2, 1, 4, 4, 0}).put(1.5).put(uint64_t{0}).put(uint64_t{2});
    file.put(std::array<float, 23>{4, 3, 0, 1, 2, 3, 4, 4, 4});
    file.put(std::array<float, 23>{4, 0, 4, 0, 0, 0, 8, 8, 8, 1, 2, 3, 4, 4, 4});
    return file.put(digest(file.bytes)).bytes;
  };
  job_.request.size = {2, 1};
  write("old.pfm.checkpoint/state", stored(1));
  run("old.pfm");
  EXPECT_THAT(read_radiance_image(path() / "old.pfm").pixels,
              testing::ElementsAre(Color{1.25F, 1.5F, 1.75F}, Color{0.5F, 1, 1.5F}));
  write("new.pfm.checkpoint/state", stored(2));
  EXPECT_THAT(error_message([&] { run("new.pfm"); }), HasSubstr("format version 2"));
  // XXH3's own test vector.
  EXPECT_EQ(digest(""), 0x2D06800538D394C2U);
}

}  // namespace
}  // namespace raywright
