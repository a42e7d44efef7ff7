// Picture files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.h"

namespace raywright {

enum class ImageFormat : uint8_t { kPng, kJpeg, kWebp, kExr, kPfm };

/// By the extension, in either case. The error for any other lists the known ones.
ImageFormat image_format_for(const std::filesystem::path& path);

/// Whether the format holds linear floats and not 8-bit levels.
bool is_linear(ImageFormat format);
bool has_alpha(ImageFormat format);

/// The bytes of a PNG, JPEG or WebP file. Alpha is stored only if some pixel needs it.
std::string encode_image(const Image<Rgba8>& image, ImageFormat format);

/// The bytes of an EXR or PFM file, from colours multiplied by their alpha. A PFM always has three channels.
std::string encode_image(const Image<Rgba>& image, ImageFormat format);

/// A texture, from the bytes of a PNG, JPEG, WebP, BMP or TGA file. Errors name `name`.
Image<Rgba8> decode_image(std::string_view bytes, const std::string& name);

/// Linear radiance, finite and not negative, from an EXR, Radiance HDR or PFM file, or from any file that
/// decode_image reads.
Image<Color> read_radiance_image(const std::filesystem::path& path);

}  // namespace raywright
