// Bump maps of formats that say neither what kind they are, nor how high.
#pragma once

#include "image/image_file.h"

namespace raywright {

/// Whether most of its pixels are unit vectors that point outwards.
bool looks_like_normals(const AnyImage& image);

/// White is higher than black by a hundredth of the width, or by four pixels if that is more. It repeats at
/// its edges.
Image<Rgba8> normals_of_heights(const AnyImage& heights);

}  // namespace raywright
