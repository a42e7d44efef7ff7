// A model or scene file, read; and every file that was read for it.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/file_digests.h"
#include "job/request.h"

namespace raywright {

/// Any thread may use it. An animation adds to it as it goes.
class FilesRead {
 public:
  void add(const std::filesystem::path& path);
  /// Of another process. Throws if that has read other bytes than this one.
  void add(const FileDigests& digests);
  /// See LoadOptions::on_sought.
  void add_sought(const std::filesystem::path& path);

  std::vector<std::filesystem::path> paths() const;
  /// Under any of its names.
  bool holds(const std::filesystem::path& path) const;
  bool holds_a_pipe() const;
  /// In either case, as a model finds its files.
  bool was_sought(const std::filesystem::path& path) const;

  /// Of all the files, and of their names from the folder of `input`, so that the folder may move. 0 if one
  /// of them is a pipe.
  uint64_t digest_from(const std::filesystem::path& input);

  /// Worked out on first use. A file that has changed since it was read gets
  /// a digest that it will not match. Pipes are left out.
  FileDigests digests();

 private:
  struct Reading {
    std::filesystem::file_time_type modified{};
    bool is_pipe = false;
    std::optional<uint64_t> digest{};
  };

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, Reading> readings_;
  std::set<std::filesystem::path> sought_;
};

/// For what need not say again what has been said of an input.
Request silenced(Request request);

/// Of its input; or, with a gathering, the one scene of that and its companions.
std::vector<Scene> load_scenes(const Request& request);

struct InputFile {
  explicit InputFile(Request request);

  std::filesystem::path path;
  std::shared_ptr<FilesRead> files = std::make_shared<FilesRead>();
  std::vector<Scene> scenes;
};

}  // namespace raywright
