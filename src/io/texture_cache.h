// The textures that a model names, each decoded once.
#pragma once

#include <map>

#include "io/file_access.h"

namespace raywright {

class TextureCache {
 public:
  TextureCache(FileAccess access, WarningSink warn) : access_(std::move(access)), warn_(std::move(warn)) {}

  /// The texture that a file in `folder` names at `place`. If it cannot be had: null, and one warning.
  TexturePtr load(const std::string& name, const std::filesystem::path& folder, const std::string& place);

 private:
  FileAccess access_;
  WarningSink warn_;
  /// Under the path as written, and under the file's own.
  std::map<std::filesystem::path, TexturePtr> textures_;
};

}  // namespace raywright
