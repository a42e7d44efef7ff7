// The readers and writers behind image_file.h. Their errors give the cause, and the caller adds the file.
#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace raywright {

inline constexpr const char* kCutShort = "the picture is cut short";

inline constexpr std::string_view kExrSignature = "\x76\x2f\x31\x01";

/// Throws unless a header's size is within the limits, and within what `bytes` bytes of data can hold.
void check_claimed_size(Size size, size_t bytes, double most_pixels_per_byte);

std::string encode_png(const Image<Rgba8>& image);
std::string encode_jpeg(const Image<Rgba8>& image);
std::string encode_webp(const Image<Rgba8>& image);
std::string encode_exr(const Image<Rgba>& image);
std::string encode_pfm(const Image<Rgba>& image);

/// Four bytes, the highest first.
std::string big_endian(size_t value);

std::string png_comment_chunk(std::string_view text);
/// Copies of files that we have encoded.
std::string webp_with_comment(std::string_view file, std::string_view text);
std::string exr_with_comment(const std::string& file, const std::string& text);

/// PNG, JPEG, BMP and TGA.
Image<Rgba8> decode_with_stb(std::string_view bytes);
Image<Rgba8> decode_webp(std::string_view bytes);
Image<Color> decode_exr(std::string_view bytes);
Image<Color> decode_hdr(std::string_view bytes);
Image<Color> decode_pfm(std::string_view bytes);

}  // namespace raywright
