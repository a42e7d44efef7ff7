// The readers and writers behind image_file.h. Their errors give the cause, and the caller adds the file.
#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace raywright {

inline constexpr const char* kCutShort = "the picture is cut short";

/// Throws unless a header's size is within the limits, and within what `bytes` bytes of data can hold.
void check_claimed_size(Size size, size_t bytes, double most_pixels_per_byte);

std::string encode_png(const Image<Rgba8>& image);
std::string encode_jpeg(const Image<Rgba8>& image);
std::string encode_webp(const Image<Rgba8>& image);
std::string encode_exr(const Image<Rgba>& image);
std::string encode_pfm(const Image<Rgba>& image);

/// PNG, JPEG, BMP and TGA.
Image<Rgba8> decode_with_stb(std::string_view bytes);
Image<Rgba8> decode_webp(std::string_view bytes);
Image<Color> decode_exr(std::string_view bytes);
Image<Color> decode_hdr(std::string_view bytes);
Image<Color> decode_pfm(std::string_view bytes);

}  // namespace raywright
