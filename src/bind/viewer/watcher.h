// Noticing that files have been saved. It looks at their names and not at open files, so it follows an editor
// that saves by renaming, a link that is pointed elsewhere, and a disk on another machine.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>

namespace raywright {

class Watcher {
 public:
  /// Just before the files are read again. What was saved until now is no news.
  void begin_reading();
  /// The reading has come to this file.
  void add(const std::filesystem::path& path);
  /// The files that it did not come to matter no more.
  void reading_succeeded();
  /// A missing file may be to blame, so new files beside the known ones are news too.
  void reading_failed();

  /// To be asked at a steady pace. True if something has changed since the reading began, but nothing since
  /// the last call: a file that is still being written is not worth reading yet.
  bool has_news();

 private:
  struct Stamp {
    uint64_t inode = 0;
    int64_t size = -1;
    /// Unlike the time of modification, no program can set this.
    std::chrono::system_clock::time_point changed{};

    bool operator==(const Stamp&) const = default;
  };

  static Stamp stamp_of(const std::filesystem::path& path);

  std::map<std::filesystem::path, Stamp> stamps_;
  std::set<std::filesystem::path> read_;
  std::chrono::system_clock::time_point start_;
  bool changed_ = false;
};

}  // namespace raywright
