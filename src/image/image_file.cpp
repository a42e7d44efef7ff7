#include "image/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/file.h"
#include "base/words.h"
#include "image/codecs.h"
#include "image/levels.h"
#include "image/texture_file.h"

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

Image<Rgba8> levels_of(const LinearImage& image) {
  Image<Rgba8> levels(image.colors.size);
  for (size_t i = 0; i < levels.pixels.size(); ++i) {
    const float alpha = image.alpha.empty() ? 1 : image.alpha[i];
    levels.pixels[i] = to_levels(linear_to_srgb(image.colors.pixels[i] / (alpha > 0 ? alpha : 1)), alpha);
  }
  return levels;
}

AnyImage without_linear_alpha(DecodedImage image) {
  if (auto* linear = std::get_if<LinearImage>(&image)) return std::move(linear->colors);
  return std::get<Image<Rgba8>>(std::move(image));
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
    case ImageFormat::kExr: return encode_exr(std::array{ImageLayer{"", image}});
    case ImageFormat::kPfm: return encode_pfm(image);
    default: throw Error("PNG, JPEG and WebP files hold 8-bit levels, not linear colours");
  }
}

Image<Rgba8> decode_image(std::string_view bytes, const std::string& name) {
  DecodedImage image = naming_file(name, [&] { return decode_any(bytes); });
  if (const auto* linear = std::get_if<LinearImage>(&image)) return levels_of(*linear);
  return std::get<Image<Rgba8>>(std::move(image));
}

AnyImage read_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  return without_linear_alpha(naming_file(path.string(), [&] { return decode_any(bytes); }));
}

AnyImage decode_texture(std::string_view bytes, const std::string& name) {
  DecodedImage image = naming_file(name, [&] { return decode_any(bytes); });
  const auto* linear = std::get_if<LinearImage>(&image);
  if (linear != nullptr &&
      std::ranges::any_of(linear->alpha, [](float alpha) { return to_level(alpha) < 255; }))
    return levels_of(*linear);
  return without_linear_alpha(std::move(image));
}

std::optional<Image<Color>> decode_deep_texture(std::string_view bytes, const std::string& name,
                                                bool is_srgb) {
  std::optional<Image<Color>> image = naming_file(name, [&] { return decode_deep_with_stb(bytes); });
  if (image && is_srgb) {
    for (Color& pixel : image->pixels) pixel = srgb_to_linear(pixel);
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
