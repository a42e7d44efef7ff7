// The reader of each model format, and what they are given.
#pragma once

#include <filesystem>
#include <string>

#include "load/load.h"

namespace raywright {

struct ModelFile {
  std::filesystem::path path;
  /// Never empty. A reader frees them as soon as it can, to keep the peak of memory low.
  std::string bytes;
  LoadOptions options;

  std::string name() const { return path.string(); }
  void warn(const std::string& cause) const { options.warn(name() + ": " + cause); }
  void free_bytes() { std::string().swap(bytes); }
};

Scene read_3mf(ModelFile file);
Scene read_stl(ModelFile file);
Scene read_obj(ModelFile file);
Scene read_ply(ModelFile file);
/// GLB too.
Scene read_gltf(ModelFile file);

}  // namespace raywright
