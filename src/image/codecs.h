// The readers and writers behind image_file.h. Their errors give the cause, and the caller adds the file.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "image/image.h"

namespace raywright {

inline constexpr const char* kCutShort = "the picture is cut short";

inline constexpr std::string_view kExrSignature = "\x76\x2f\x31\x01";

/// Deflate packs at most 1032 bytes into one, and a picture 8 pixels into a byte.
inline constexpr double kDeflatedPixelsPerByte = 1032 * 8;

/// Throws unless a header's size is within the limits, and within what `bytes` bytes of data can hold.
void check_claimed_size(Size size, size_t bytes, double most_pixels_per_byte);

/// For formats that may hold their pixels in another order.
template <typename Pixel>
void flip(std::vector<Pixel>& pixels, int width, bool across, bool down) {
  if (down) std::reverse(pixels.begin(), pixels.end());
  for (auto row = pixels.begin(); across != down && row != pixels.end(); row += width)
    std::reverse(row, row + width);
}

struct LinearImage {
  /// Multiplied by their alpha.
  Image<Color> colors;
  /// Empty if the file has none.
  std::vector<float> alpha{};
};
using DecodedImage = std::variant<Image<Rgba8>, LinearImage>;

/// Lossy compression leaves negative values, and a sun overflows 16-bit floats.
inline float usable_radiance(float value) {
  constexpr float kGreatestHalf = 65504;
  if (value == kInfinity) return kGreatestHalf;
  return value > 0 ? value : 0;
}

/// By the contents. Linear colours are finite and not negative.
DecodedImage decode_any(std::string_view bytes);

std::string encode_png(const Image<Rgba8>& image);
std::string encode_jpeg(const Image<Rgba8>& image);
std::string encode_webp(const Image<Rgba8>& image);
std::string encode_pfm(const Image<Rgba>& image);

/// Four bytes, the highest first.
std::string big_endian(size_t value);

std::string png_comment_chunk(std::string_view text);
/// Copies of files that we have encoded.
std::string webp_with_comment(std::string_view file, std::string_view text);
std::string exr_with_comment(const std::string& file, const std::string& text);

/// PNG, BMP and TGA.
Image<Rgba8> decode_with_stb(std::string_view bytes);
/// From 0 to 1, as they are stored. Nothing unless the file has 16 bits a channel, and is opaque.
std::optional<Image<Color>> decode_deep_with_stb(std::string_view bytes);
Image<Rgba8> decode_jpeg(std::string_view bytes);
Image<Rgba8> decode_webp(std::string_view bytes);
LinearImage decode_exr(std::string_view bytes);
Image<Color> decode_hdr(std::string_view bytes);
Image<Color> decode_pfm(std::string_view bytes);

}  // namespace raywright

/// What the modules in modules/ export.
extern "C" {
[[gnu::visibility("default")]] void raywright_decode_tiff(std::string_view bytes,
                                                          raywright::DecodedImage& image);
[[gnu::visibility("default")]] void raywright_decode_ktx2(std::string_view bytes,
                                                          raywright::DecodedImage& image);
}
