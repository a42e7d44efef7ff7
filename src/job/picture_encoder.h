// From a rendered picture to the pixels of a file.
#pragma once

#include "image/image_file.h"
#include "job/request.h"
#include "render/postprocess.h"

namespace raywright {

/// For EXR and PFM: radiance or a pass's values as they are, multiplied by alpha.
Image<Rgba> finish_linear(const Picture& picture, const Background& background);

/// For the other formats. A picture is tone-mapped; albedo is sRGB; normals go from -1..1 to black..white;
/// and depth from 0..greatest. With `as_is`, a picture's values are the levels, with no tone mapping or
/// gamma.
Image<Rgba8> finish_for_display(const Picture& picture, const Background& background, Pass pass, bool as_is);

/// All that decides the file of a picture, but for its format.
struct PictureEncoder {
  Background background;
  Pass pass = Pass::kPicture;
  bool as_is = false;

  /// Throws if the format cannot hold such a picture.
  void check(Size size, ImageFormat format) const;
  std::string encode(const Picture& picture, ImageFormat format) const;
};

}  // namespace raywright
