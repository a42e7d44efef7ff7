// Where one scene's picture, frames or video go.
#pragma once

#include <map>

#include "image/image_file.h"
#include "job/video.h"

namespace raywright {

struct Output {
  enum class Kind : uint8_t { kPicture, kFrames, kVideo, kPrinted };

  /// A run of # in its name stands for a frame's number. One alone does so only if frames are `expected`.
  static Output at(const std::filesystem::path& path, bool expected);

  bool is_single() const { return kind == Kind::kPicture || kind == Kind::kPrinted; }
  /// Standard output, a pipe or a device.
  bool is_stream() const;

  std::filesystem::path frame(int number) const;
  /// What has the name of one of the frames already, by its number.
  std::map<int, std::filesystem::path> existing_frames() const;
  /// The same, with something before the extension.
  std::filesystem::path beside(std::string_view suffix) const;

  std::filesystem::path path;
  Kind kind = Kind::kPicture;
  /// Of the picture, or of each frame.
  ImageFormat format = ImageFormat::kPng;
  VideoFormat video = VideoFormat::kMp4;
  /// Whether the user gave this very name, and so leave to replace what has it.
  bool is_given = false;
  /// The names that it would have had, but for files that are not ours.
  std::vector<std::filesystem::path> passed_over{};
  /// Several are the layers of an EXR.
  std::vector<Pass> passes{};
};

}  // namespace raywright
