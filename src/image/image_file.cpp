#include "image/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/file.h"
#include "base/words.h"
#include "image/codecs.h"
#include "image/levels.h"

namespace raywright {
namespace {

struct Extension {
  std::string_view text;
  ImageFormat format;
};

constexpr std::array<Extension, 6> kExtensions{{{".png", ImageFormat::kPng},
                                                {".jpg", ImageFormat::kJpeg},
                                                {".jpeg", ImageFormat::kJpeg},
                                                {".webp", ImageFormat::kWebp},
                                                {".exr", ImageFormat::kExr},
                                                {".pfm", ImageFormat::kPfm}}};

int max_side(ImageFormat format) {
  switch (format) {
    case ImageFormat::kJpeg: return 65500;
    case ImageFormat::kWebp: return 16383;
    default: return kMaxImageSide;
  }
}

Image<Rgba8> decode_levels(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  return bytes.starts_with("RIFF") ? decode_webp(bytes) : decode_with_stb(bytes);
}

AnyImage decode_any(std::string_view bytes) {
  if (bytes.starts_with(kExrSignature)) return decode_exr(bytes);
  if (bytes.starts_with("#?")) return decode_hdr(bytes);
  if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return decode_pfm(bytes);
  return decode_levels(bytes);
}

/// Lossy compression leaves negative values, and a sun overflows 16-bit floats.
float usable_radiance(float value) {
  constexpr float kGreatestHalf = 65504;
  if (value == kInfinity) return kGreatestHalf;
  return value > 0 ? value : 0;
}

}  // namespace

bool has_image_extension(const std::filesystem::path& path) {
  return std::ranges::count(kExtensions, lower_case(path.extension().string()), &Extension::text) > 0;
}

ImageFormat image_format_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const auto& [text, format] : kExtensions) {
    if (text == extension) return format;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", text);
  }
  const std::string cause = extension.empty() ? "no extension" : "unknown picture format " + extension;
  throw Error(path.string(), fmt::format("{}; use one of {}", cause, known));
}

bool is_linear(ImageFormat format) {
  return format == ImageFormat::kExr || format == ImageFormat::kPfm;
}

bool has_alpha(ImageFormat format) {
  return format != ImageFormat::kJpeg && format != ImageFormat::kPfm;
}

void check_encodable(Size size, ImageFormat format) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side(format)) {
    throw Error(fmt::format(
        "{}x{} does not fit in a {} file, whose sides are from 1 to at most {} pixels", size.width,
        size.height, std::ranges::find(kExtensions, format, &Extension::format)->text, max_side(format)));
  }
}

void check_claimed_size(Size size, size_t bytes, double most_pixels_per_byte) {
  if (size.width < 1 || size.height < 1) throw Error("the picture has no pixels");
  if (std::max(size.width, size.height) > kMaxImageSide || size.area() > kMaxImagePixels) {
    throw Error(fmt::format("{}x{} is over the limit of {} pixels a side and {} million in all", size.width,
                            size.height, kMaxImageSide, kMaxImagePixels / 1'000'000));
  }
  if (static_cast<double>(size.area()) > static_cast<double>(bytes) * most_pixels_per_byte) {
    throw Error(kCutShort);
  }
}

std::string encode_image(const Image<Rgba8>& image, ImageFormat format) {
  check_encodable(image.size, format);
  switch (format) {
    case ImageFormat::kPng: return encode_png(image);
    case ImageFormat::kJpeg: return encode_jpeg(image);
    case ImageFormat::kWebp: return encode_webp(image);
    default: throw Error("EXR and PFM files hold linear colours, not 8-bit levels");
  }
}

std::string encode_image(const Image<Rgba>& image, ImageFormat format) {
  check_encodable(image.size, format);
  switch (format) {
    case ImageFormat::kExr: return encode_exr(image);
    case ImageFormat::kPfm: return encode_pfm(image);
    default: throw Error("PNG, JPEG and WebP files hold 8-bit levels, not linear colours");
  }
}

Image<Rgba8> decode_image(std::string_view bytes, const std::string& name) {
  return naming_file(name, [&] { return decode_levels(bytes); });
}

AnyImage read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  AnyImage image = naming_file(path.string(), [&] { return decode_any(bytes); });
  if (auto* floats = std::get_if<Image<Color>>(&image)) {
    for (Color& c : floats->pixels) c = {usable_radiance(c.x), usable_radiance(c.y), usable_radiance(c.z)};
  }
  return image;
}

Image<Color> radiance_of(AnyImage image) {
  const auto* levels = std::get_if<Image<Rgba8>>(&image);
  if (levels == nullptr) return std::get<Image<Color>>(std::move(image));
  Image<Color> radiance(levels->size);
  std::ranges::transform(levels->pixels, radiance.pixels.begin(),
                         [](Rgba8 pixel) { return to_linear(pixel).color; });
  return radiance;
}

Image<Color> read_radiance_image(const std::filesystem::path& path) {
  return radiance_of(read_image(path));
}

}  // namespace raywright
