#include "bind/viewer/watcher.h"

#include <sys/stat.h>

#include <utility>

namespace raywright {

Watcher::Stamp Watcher::stamp_of(const std::filesystem::path& path) {
  using namespace std::chrono;
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0) return {};
  return {facts.st_ino, facts.st_size,
          system_clock::time_point(seconds(facts.st_ctim.tv_sec) + nanoseconds(facts.st_ctim.tv_nsec))};
}

void Watcher::begin_reading() {
  start_ = std::chrono::system_clock::now();
  changed_ = false;
  read_.clear();
  for (auto& [path, stamp] : stamps_) stamp = stamp_of(path);
}

void Watcher::add(const std::filesystem::path& path) {
  const std::filesystem::path whole = absolute(path);
  read_.insert(whole);
  const auto [entry, is_new] = stamps_.try_emplace(whole, stamp_of(whole));
  // It may have been saved between its reading and this word of it.
  if (is_new && entry->second.changed > start_) changed_ = true;
}

void Watcher::reading_succeeded() {
  std::erase_if(stamps_, [&](const auto& entry) { return !read_.contains(entry.first); });
}

void Watcher::reading_failed() {
  for (const std::filesystem::path& path : read_)
    stamps_.try_emplace(path.parent_path(), stamp_of(path.parent_path()));
}

bool Watcher::has_news() {
  bool settled = true;
  for (auto& [path, stamp] : stamps_) {
    const Stamp now = stamp_of(path);
    if (std::exchange(stamp, now) != now) settled = false;
  }
  changed_ = changed_ || !settled;
  return changed_ && settled;
}

}  // namespace raywright
