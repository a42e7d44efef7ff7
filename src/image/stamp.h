// A comment in an output file, by which we know it for our own and know what it was made from.
// docs/commands.md describes it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "image/image_file.h"

namespace raywright {

struct Stamp {
  /// A hash of the inputs and the options. 0 if those are not known.
  uint64_t recipe = 0;
  /// Its number, if the file is one of an animation's frames.
  std::optional<int> frame{};

  bool operator==(const Stamp&) const = default;
};

/// As much of the hash as a file of this format has room for.
uint64_t recipe_for(uint64_t hash, ImageFormat format);

/// The comment that `stamped` fills in, for an encoder that must write its own.
std::string blank_stamp();

/// `file` is a picture, a video or a PLY file that we have encoded. A stamp that it has is replaced.
std::string stamped(std::string file, const Stamp& stamp);

/// Nothing if the file has none, or has been changed since: editors keep comments.
std::optional<Stamp> stamp_in(std::string_view file);

/// The same of a file on disk, which is read whole only if it seems to have one.
std::optional<Stamp> read_stamp(const std::filesystem::path& path);

}  // namespace raywright
