// A scratch folder.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "base/error.h"
#include "base/file.h"

namespace raywright {

/// A new, empty folder, removed with all that it holds when this object goes.
class TempFolder {
 public:
  TempFolder() {
    std::error_code none;
    std::string name = std::filesystem::temp_directory_path(none) / "raywright-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw Error(name, "cannot be made: " + std::generic_category().message(errno));
    path_ = name;
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Makes a file, and any folders in its name, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
    write_file(path_ / name, bytes);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace raywright
