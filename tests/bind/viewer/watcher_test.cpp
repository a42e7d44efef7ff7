#include "bind/viewer/watcher.h"

#include <gtest/gtest.h>

#include <fstream>

#include "base/temp_folder.h"

namespace raywright {
namespace {

class Watching : public testing::Test {
 protected:
  Watching() { read({scene_, part_}); }

  void read(const std::vector<std::filesystem::path>& paths) {
    watcher_.begin_reading();
    for (const std::filesystem::path& path : paths) watcher_.add(path);
    watcher_.reading_succeeded();
  }

  bool has_settled_news() { return watcher_.has_news() || watcher_.has_news(); }

  TempFolder folder_;
  std::filesystem::path scene_ = folder_.write("scene.lua", "1"), part_ = folder_.write("parts/a.obj", "1");
  Watcher watcher_;
};

TEST_F(Watching, WaitsUntilAFileIsWrittenToItsEnd) {
  EXPECT_FALSE(has_settled_news());
  std::ofstream file(part_);
  EXPECT_FALSE(watcher_.has_news());
  file << "more" << std::flush;
  EXPECT_FALSE(watcher_.has_news());
  EXPECT_TRUE(watcher_.has_news());
  read({scene_, part_});
  EXPECT_FALSE(has_settled_news());
}

TEST_F(Watching, SeesAFileReplacedByOneOfTheSameSizeAndTime) {
  const std::filesystem::path other = folder_.write("scene.lua.new", "2");
  last_write_time(other, last_write_time(scene_));
  rename(other, scene_);
  EXPECT_TRUE(has_settled_news());
}

TEST_F(Watching, ForgetsAFileThatIsNoLongerRead) {
  read({scene_});
  folder_.write("parts/a.obj", "22");
  folder_.write("notes.txt", "");
  EXPECT_FALSE(has_settled_news());
}

TEST_F(Watching, KeepsAllFilesThroughAFailure) {
  watcher_.begin_reading();
  watcher_.add(scene_);
  watcher_.reading_failed();
  EXPECT_FALSE(has_settled_news());
  folder_.write("parts/a.obj", "22");
  EXPECT_TRUE(has_settled_news());
}

}  // namespace
}  // namespace raywright
