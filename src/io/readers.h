// The reader of each model format, and what they are given.
#pragma once

#include <filesystem>
#include <string>

#include "io/load.h"

namespace raywright {

struct ModelFile {
  static constexpr size_t kPieceSize = size_t{1} << 20;

  std::filesystem::path path;
  /// Never empty. A reader frees them as soon as it can, to keep the peak of memory low.
  std::string bytes;
  LoadOptions options;
  /// For a reader that works in pieces, `bytes` may be just the first, with this many more on the disk.
  size_t unread = 0;

  size_t size() const { return bytes.size() + unread; }
  /// `count` bytes from `offset`, or as many as there are. They lie in `bytes` or else in `buffer`.
  std::string_view piece(size_t offset, size_t count, std::string& buffer) const;
  void read_rest();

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
