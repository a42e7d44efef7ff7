// From a rendered picture to the pixels of a file.
#pragma once

#include "image/image_file.h"
#include "job/request.h"
#include "render/postprocess.h"

namespace raywright {

/// How a picture's values reach a display.
enum class Tone : uint8_t {
  kMapped,
  kClipped,  ///< they are linear colours, and show as they are
  kLevels,   ///< they have no gamma either
};

/// For EXR and PFM: radiance or a pass's values as they are, multiplied by alpha.
Image<Rgba> finish_linear(const Picture& picture, const Background& background);

/// For the other formats. Albedo is sRGB; normals go from -1..1 to black..white;
/// and depth from 0..greatest.
Image<Rgba8> finish_for_display(const Picture& picture, const Background& background, Pass pass, Tone tone);

/// All that decides the file of a picture, but for its format.
struct PictureEncoder {
  Background background;
  Pass pass = Pass::kPicture;
  Tone tone = Tone::kMapped;

  /// Throws if the format cannot hold such a picture.
  void check(Size size, ImageFormat format) const;
  std::string encode(const Picture& picture, ImageFormat format) const;
};

}  // namespace raywright
