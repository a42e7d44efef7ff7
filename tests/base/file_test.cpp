#include "base/file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/temp_folder.h"
#include "support/error_message.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

ptrdiff_t count_entries(const TempFolder& folder) {
  return std::distance(fs::recursive_directory_iterator(folder.path()), {});
}

TEST(File, KeepsEveryByteAndMakesMissingFolders) {
  const TempFolder folder;
  const std::string bytes("a\0\r\n\xff", 5);
  EXPECT_EQ(read_file(folder.write("new/folders/file", bytes)), bytes);
  EXPECT_EQ(read_file(folder.write("new/folders/file", "")), "");
  EXPECT_EQ(count_entries(folder), 3);
}

TEST(File, ReadErrorsNameTheFileAndTheCause) {
  const TempFolder folder;
  EXPECT_THAT(error_message([&] { read_file(folder.path() / "absent.stl"); }),
              HasSubstr("absent.stl: cannot read: No such file"));
  EXPECT_THAT(error_message([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
  const fs::path vast = folder.write("vast", "");
  fs::resize_file(vast, size_t{17} << 30);
  EXPECT_THAT(error_message([&] { read_file(vast); }), HasSubstr("limit of 16 GiB"));
}

TEST(File, ReplacingKeepsTheMode) {
  const TempFolder folder;
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(folder.write("file", "old"), mode);
  EXPECT_EQ(fs::status(folder.write("file", "new")).permissions(), mode);
}

TEST(File, WritesThroughLinksEvenIfTheyDangle) {
  const TempFolder folder;
  fs::create_symlink("second", folder.path() / "first");
  fs::create_symlink("target", folder.path() / "second");
  for (const char* bytes : {"made", "replaced"}) {
    EXPECT_TRUE(fs::is_symlink(folder.write("first", bytes)));
    EXPECT_EQ(read_file(folder.path() / "target"), bytes);
  }
}

TEST(File, TakesTheLongestName) {
  const TempFolder folder;
  EXPECT_EQ(read_file(folder.write(std::string(255, 'n'), "bytes")), "bytes");
}

TEST(File, StreamsThroughAPipe) {
  const TempFolder folder;
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  check_writable(pipe);  // Must not wait for a reader.
  const std::string bytes(300'000, 'x');
  const std::jthread writer([&] { write_file(pipe, bytes); });
  EXPECT_EQ(read_file(pipe), bytes);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST(File, AddsToAFileThatTheShellOpened) {
  const TempFolder folder;
  const fs::path log = folder.write("log", "earlier, ");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(descriptor), "later");
  close(descriptor);
  EXPECT_EQ(read_file(log), "earlier, later");
}

TEST(File, TheCheckForeseesWriteErrorsAndNeitherLeavesAnything) {
  const TempFolder folder;
  folder.write("folder/file", "");
  fs::create_symlink("loop", folder.path() / "loop");
  const std::pair<std::string, const char*> cases[] = {{"folder", "Is a directory"},
                                                       {"new/", "Is a directory"},
                                                       {"folder/file/out.png", "Not a directory"},
                                                       {"loop", "symbolic links"},
                                                       {"new/" + std::string(256, 'n'), "too long"}};
  for (const auto& [name, cause] : cases) {
    const fs::path path = folder.path() / name;
    const std::string message = error_message([&] { check_writable(path); });
    EXPECT_THAT(message, testing::AllOf(HasSubstr(name), HasSubstr(cause)));
    EXPECT_EQ(error_message([&] { write_file(path, "bytes"); }), message);
  }
  check_writable(folder.path() / "new/folders/out.png");
  EXPECT_EQ(count_entries(folder), 3);
}

TEST(File, AFullDiskLeavesTheEarlierFileAndNothingElse) {
  const TempFolder folder;
  const fs::path path = folder.write("out.png", "earlier");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string message = error_message([&] { write_file(path, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message, HasSubstr("out.png: cannot write: File too large"));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(count_entries(folder), 1);
}

}  // namespace
}  // namespace raywright
