// From a rendered picture to the pixels of a file.
#pragma once

#include "image/image_file.h"
#include "job/request.h"
#include "render/postprocess.h"

namespace raywright {

/// How a picture's values reach a display.
enum class Tone : uint8_t {
  kMapped,
  kStudio,   ///< likewise, for the little that surfaces mirror of the studio's dim walls
  kClipped,  ///< they are linear colours, and show as they are
  kLevels,   ///< they have no gamma either
};

/// All that decides the file of a picture, but for its format.
struct PictureEncoder {
  Background background;
  Tone tone = Tone::kMapped;

  /// For EXR and PFM: radiance or a pass's values as they are, multiplied by alpha.
  Image<Rgba> linear(const Picture& picture) const;
  /// For the other formats. Albedo is sRGB. From black to white, normals go from -1 to 1, depth from 0 to the
  /// greatest, and positions across their bounds. Each id has a colour.
  Image<Rgba8> for_display(const Picture& picture) const;

  /// Throws if the format cannot hold such a picture.
  void check(Size size, ImageFormat format) const;
  /// A PNG of depth or of ids holds numbers, and not that picture of them.
  std::string encode(const Picture& picture, ImageFormat format) const;
  /// There may be several only for an EXR.
  std::string encode(std::span<const Picture> layers, ImageFormat format) const;
};

}  // namespace raywright
