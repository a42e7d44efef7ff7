// The reader of each model format, and what they are given.
#pragma once

#include <filesystem>
#include <string>

#include "io/load.h"
#include "io/unpacking_limit.h"

namespace raywright {

struct ModelFile {
  static constexpr size_t kPieceSize = size_t{1} << 20;

  std::filesystem::path path;
  /// Never empty. A reader frees them as soon as it can, to keep the peak of memory low.
  std::string bytes;
  LoadOptions options;
  /// For a reader that works in pieces, `bytes` may be just the first, with this many more on the disk.
  size_t unread = 0;
  /// If it came out of an archive, the size of the outermost, which limits all that is unpacked in turn.
  size_t packed_size = 0;

  size_t size() const { return bytes.size() + unread; }
  /// `count` bytes from `offset`, or as many as there are. They lie in `bytes` or else in `buffer`.
  std::string_view piece(size_t offset, size_t count, std::string& buffer) const;
  void read_rest();

  size_t size_on_disk() const { return packed_size > 0 ? packed_size : size(); }
  UnpackingLimit unpacking_limit() const { return UnpackingLimit::for_file_of(size_on_disk()); }

  std::string name() const { return path.string(); }
  void warn(const std::string& cause) const { options.warn(name() + ": " + cause); }
  void free_bytes() { std::string().swap(bytes); }
};

Scene read_3mf(ModelFile file);
Scene read_stl(ModelFile file);
Scene read_obj(ModelFile file);
Scene read_ply(ModelFile file);
Scene read_step(ModelFile file);
Scene read_pbrt(ModelFile file);
Scene read_mitsuba(ModelFile file);
/// GLB too.
Scene read_gltf(ModelFile file);
/// One of the models in a ZIP archive, with the files in there that it names.
Scene read_zip(ModelFile file);

/// For a scene that gives the mesh a material itself: all the faces, if there are any, and no file that they
/// name.
Mesh read_bare_obj(ModelFile file);
Mesh read_bare_ply(ModelFile file);

}  // namespace raywright
