// The pictures that models use as textures.
#pragma once

#include <optional>

#include "image/image_file.h"

namespace raywright {

/// From the bytes of any picture that read_image reads. Only levels have alpha, so linear colours that are
/// not all opaque become sRGB. Errors name `name`.
AnyImage decode_texture(std::string_view bytes, const std::string& name);

/// Nothing unless it is an opaque PNG of 16 bits a channel. Heights need them all.
std::optional<Image<Color>> decode_deep_texture(std::string_view bytes, const std::string& name,
                                                bool is_srgb);

/// False in a build without Basis Universal.
bool can_decode_ktx2();

}  // namespace raywright
