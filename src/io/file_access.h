// The files that a model or scene may read. A downloaded file must not reach the rest of the disk.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/load.h"

namespace raywright {

/// Permits what lies, once links are resolved, under the folder of one model or scene, a `textures` folder
/// beside that one, or one of the readable folders. Errors give the cause alone; the caller knows the place.
class FileAccess {
 public:
  FileAccess(const std::filesystem::path& owner, const LoadOptions& options);

  /// The permitted file that `name` means, when a file in `folder` gives it. The name may come from another
  /// system: with backslashes, in the wrong case, or with leading folders that are not here.
  std::filesystem::path find(std::string_view name, const std::filesystem::path& folder) const;

  /// The bytes of exactly this file, if it is permitted.
  std::string read(const std::filesystem::path& path) const;

  bool permits(const std::filesystem::path& path) const;
  /// Throws the error for a file that is missing or not permitted, and was called `name`.
  [[noreturn]] void refuse(const std::filesystem::path& path, std::string_view name) const;

 private:
  class Listings;

  /// Each folder is listed once, however many names are sought in it. Copies share this.
  std::shared_ptr<Listings> listings_;
  /// With their links resolved; the owner's comes first.
  std::vector<std::filesystem::path> folders_;
  decltype(LoadOptions::on_read) on_read_, on_sought_;
};

}  // namespace raywright
