// Picture files.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "image/image.h"

namespace raywright {

/// Limits on the pictures that are read.
inline constexpr int kMaxImageSide = 1 << 16;
inline constexpr size_t kMaxImagePixels = size_t{1} << 28;

enum class ImageFormat : uint8_t { kPng, kJpeg, kWebp, kExr, kPfm };

bool has_image_extension(const std::filesystem::path& path);

/// By the extension, in either case. The error for any other lists the known ones.
ImageFormat image_format_for(const std::filesystem::path& path);

/// Whether the format holds linear floats and not 8-bit levels.
bool is_linear(ImageFormat format);
bool has_alpha(ImageFormat format);

/// Throws the error that encode_image would for a picture that the format cannot hold.
void check_encodable(Size size, ImageFormat format);

/// The bytes of a PNG, JPEG or WebP file. Alpha is stored only if some pixel needs it, and never in a JPEG.
std::string encode_image(const Image<Rgba8>& image, ImageFormat format);

/// The bytes of an EXR or PFM file, from colours multiplied by their alpha. A PFM always has three channels.
std::string encode_image(const Image<Rgba>& image, ImageFormat format);

/// PNG files of numbers: 16 bits of grey; or indices of up to 256 colours.
std::string encode_grey_png(const Image<uint16_t>& image,
                            const std::map<std::string, std::string>& texts = {});
std::string encode_indexed_png(const Image<uint16_t>& image, std::span<const Rgba8> palette);

struct ImageLayer {
  /// Empty for the main one.
  std::string name;
  const Image<Rgba>& image;
  /// Whether its three colours are the same, so that one channel will do.
  bool is_grey = false;
};

/// They all have one size.
std::string encode_exr(std::span<const ImageLayer> layers);

/// From the bytes of any picture that read_image reads; linear colours become sRGB. Errors name `name`.
Image<Rgba8> decode_image(std::string_view bytes, const std::string& name);

/// 8-bit levels, or linear floats that are finite and not negative.
using AnyImage = std::variant<Image<Rgba8>, Image<Color>>;
/// Floats from EXR, Radiance HDR, PFM or a TIFF of floats; levels from PNG, JPEG, WebP, BMP, TGA, KTX2 or any
/// other TIFF. The contents tell the format, whatever the name.
AnyImage read_image(const std::filesystem::path& path);
Image<Color> radiance_of(AnyImage image);
Image<Color> read_radiance_image(const std::filesystem::path& path);

}  // namespace raywright
