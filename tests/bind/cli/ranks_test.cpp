#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/program.h"

namespace raywright {
namespace {

using testing::HasSubstr;

class OnRanks : public testing::Test, public Workplace {
 protected:
  OnRanks() { write("wedge.obj", kWedgeObj); }

  /// Each rank runs the script, in which $RANK is its number and $JOB a quick render.
  Outcome on_ranks(const std::string& script) const {
    write("rank.sh", fmt::format("RANK=$PMIX_RANK JOB='render wedge.obj{}'\n{}", kQuick, script));
    return shell(
        "export RW; ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe -n 3 sh rank.sh");
  }

  static constexpr const char* kQuick = " --size 48x32 --method whitted ";
  /// Open MPI keeps some memory to the end.
  static constexpr const char* kThreeRanks =
      "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe -n 3 \"$RW\" ";
};

TEST_F(OnRanks, RanksGiveTheBytesOfOneProcess) {
  for (const std::string job :
       {"render wedge.obj --size 160x96 --spp 8 --raw --threads 1 --format exr -o ",
        "turntable wedge.obj --size 24x16 --frames 7 --quality draft --format png -o "}) {
    const Outcome outcome =
        shell(fmt::format("\"$RW\" {0}one/ && {1}{0}three/ && diff -r one three", job, kThreeRanks));
    EXPECT_EQ(outcome.status, 0) << outcome.err << outcome.out;
    EXPECT_THAT(outcome.err, HasSubstr("3 of 3 ranks"));
  }
}

TEST_F(OnRanks, ARankWithNothingToDoIsNotCounted) {
  EXPECT_THAT(shell(fmt::format("{}turntable wedge.obj --frames 2 {} -o '#.png'", kThreeRanks, kQuick)).err,
              HasSubstr("2 of 3 ranks"));
}

TEST_F(OnRanks, AJobWhoseRankDiesCanBeResumed) {
  // While the file `hold` is there, frame 4 takes for ever.
  write("slow.lua", R"(return rw.animation{ seconds = 6, fps = 1, function(t)
    while t == 4 and io.open("hold") do end
    return rw.scene{ camera = rw.camera{ from = {0, 0, 9} }, rw.environment{}, rw.sphere{ center = {t / 3, 0, 0} } }
  end })");
  write("hold", "");
  const std::string job = "render slow.lua --size 24x16 --spp 2 --raw --script-seconds 200 -o ";
  const Outcome killed = shell(kThreeRanks + job + R"(cut/#.png & launcher=$!
    until test -e cut/2.png || ! kill -0 $launcher; do sleep 0.05; done
    kill -KILL $(pgrep -n -P $launcher); wait $launcher)");
  EXPECT_NE(killed.status, 0);
  EXPECT_FALSE(exists(path() / "cut/4.png"));
  const Outcome resumed = shell("rm hold; \"$RW\" " + job + "whole/#.png && " + kThreeRanks + job +
                                "cut/#.png --resume && diff -r whole cut");
  EXPECT_EQ(resumed.status, 0) << resumed.err << resumed.out;
  EXPECT_THAT(resumed.err, HasSubstr("carrying on"));
}

TEST_F(OnRanks, RanksWithDifferentJobsEachDoTheirOwn) {
  const Outcome outcome = on_ranks(R"(exec "$RW" $JOB --zoom $((RANK / 2 + 1)) -o $((RANK / 2 + 1)).png)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("of 2 ranks"));
  for (const std::string zoom : {"1", "2"})
    EXPECT_EQ(read_file(path() / (zoom + ".png")),
              run(fmt::format("render wedge.obj{}-o - --zoom {}", kQuick, zoom)).out);
}

TEST_F(OnRanks, DifferentJobsCannotShareAnOutput) {
  for (const std::string rank : {"0", "1", "2"}) {
    write(rank + ".lua",
          "gr.render(gr.node('root'), 'wedge.png', 8, 8, {0,0,9}, {0,0,-1}, {0,1,0}, 50, {0,0,0}, {})");
  }
  for (const std::string words :
       {"$JOB --seed $RANK", "$JOB $(test $RANK = 0 && echo -o wedge.png)", "render $RANK.lua"}) {
    const Outcome outcome = on_ranks("exec \"$RW\" " + words);
    EXPECT_NE(outcome.status, 0) << words;
    EXPECT_THAT(outcome.err, HasSubstr("different jobs with the same output"));
    EXPECT_FALSE(exists(path() / "wedge.png"));
  }
}

TEST_F(OnRanks, RanksMustReadTheSameBytes) {
  // The link leads each process to a file of its own, as a path does on machines that share no disk.
  write("scene.lua", "return rw.studio{ rw.sphere{} }");
  for (const std::string rank : {"0", "1", "2"})
    write("sky" + rank, "PF\n1 1\n-1.0\n" + std::string(12, rank[0]));
  const Outcome outcome = on_ranks(
      R"(exec "$RW" turntable scene.lua --frames 3 --size 8x8 --raw --environment /dev/stdin -o '#.png' <sky$RANK)");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the ranks read different bytes"));
}

TEST_F(OnRanks, WhatARankStartsWorksAloneUnlessItIsTold) {
  Outcome outcome =
      on_ranks(R"(test $RANK != 1 || { "$RW" $JOB -o a.png && "$RW" $JOB -o b.png; }; exit $?)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("--mpi"));
  EXPECT_EQ(read_file(path() / "a.png"), read_file(path() / "b.png"));
  outcome = on_ranks(R"("$RW" $JOB --mpi -o c.png; exit $?)");
  EXPECT_THAT(outcome.err, HasSubstr("of 3 ranks"));
  EXPECT_EQ(read_file(path() / "a.png"), read_file(path() / "c.png"));
}

TEST_F(OnRanks, VariablesOfALauncherThatHasGoneMeanNothing) {
  for (const char* variables : {"SLURM_NTASKS=2 SLURM_PROCID=1 PMI_SIZE=2 PMI_RANK=1 PMI_FD=57",
                                "OMPI_COMM_WORLD_SIZE=4 PMIX_RANK=3 PMIX_SERVER_TMPDIR=/gone"}) {
    const Outcome outcome =
        shell(fmt::format("{} \"$RW\" render wedge.obj{}&& rm wedge.png", variables, kQuick));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }
}

}  // namespace
}  // namespace raywright
