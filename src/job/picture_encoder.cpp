#include "job/picture_encoder.h"

#include <fmt/format.h>

#include <deque>

#include "base/parallel.h"
#include "image/levels.h"
#include "image/tone_map.h"
#include "job/option_values.h"
#include "math/four_lanes.h"

namespace raywright {
namespace {

constexpr size_t kPixelsPerTask = 1 << 14;

Color shadow_at(const Picture& picture, size_t pixel) {
  return picture.shadow.pixels.empty() ? Color::all(1) : picture.shadow.pixels[pixel];
}

/// Both colours are multiplied by their alpha.
Rgba over(const Rgba& top, const Rgba& bottom) {
  return {top.color + bottom.color * (1 - top.alpha), top.alpha + bottom.alpha * (1 - top.alpha)};
}

/// From linear colour to levels by a table, as three powers a pixel would be the slowest part of a quick
/// picture.
class SrgbEncoder {
 public:
  SrgbEncoder() {
    for (size_t i = 0; i < levels_.size(); ++i)
      levels_[i] = to_level(linear_to_srgb(square((static_cast<float>(i) + 0.5F) / kSteps)));
  }

  Rgba8 operator()(Color linear) const {
    const Float4 clamped = min(max(to_float4(linear), Float4{}), Float4{} + 1);
    const auto level = [&](int i) { return levels_[static_cast<int>(std::sqrt(clamped[i]) * kSteps)]; };
    return {level(0), level(1), level(2)};
  }

 private:
  /// Of the square root, which makes each a thirtieth of a level.
  static constexpr size_t kSteps = 8191;

  std::array<uint8_t, kSteps + 1> levels_{};
};

/// Neighbours differ in hue by the golden angle, and 0 is black.
Color color_of_id(float id) {
  const auto wave = [&](double phase) {
    return static_cast<float>(0.6 + 0.38 * std::cos(radians(137.50776 * id + phase)));
  };
  return id == 0 ? Color{} : Color{wave(0), wave(120), wave(240)};
}

/// Of depth or ids. It is above 0.
float greatest_value(const Picture& pass) {
  float greatest = 0x1p-100F;
  for (const Rgba& pixel : pass.subject.pixels) greatest = std::max(greatest, pixel.color.x);
  return greatest;
}

/// What goes from black to white.
Bounds3f range_of(const Picture& picture) {
  if (picture.pass == Pass::kNormal) return {Color::all(-1), Color::all(1)};
  if (picture.pass == Pass::kDepth) return {{}, Color::all(greatest_value(picture))};
  if (picture.pass != Pass::kPosition) return {{}, Color::all(1)};
  Bounds3f range;
  for (const Rgba& pixel : picture.subject.pixels) range.extend(pixel.color);
  return {range.lower, max(range.upper, range.lower + Color::all(0x1p-100F))};
}

/// For a pass that is no colour, and so has no gamma.
Image<Rgba8> levels_of_data(const Picture& picture, const Background& background) {
  const Bounds3f range = range_of(picture);
  const Color scale = Color::all(1) / range.size(), behind = linear_to_srgb(background.color);
  Image<Rgba8> image(picture.subject.size);
  parallel_for(image.pixels.size(), kPixelsPerTask, [&](size_t i) {
    const auto [value, alpha] = picture.subject.pixels[i];
    const Color level = picture.pass == Pass::kId ? color_of_id(value.x)
                        : alpha > 0               ? (value / alpha - range.lower) * scale
                                                  : Color{};
    image.pixels[i] = background.kind == Background::Kind::kColor ? to_levels(mix(behind, level, alpha), 1)
                                                                  : to_levels(level, alpha);
  });
  return image;
}

/// Linear colour on a display, for a value that is not multiplied by alpha.
[[gnu::always_inline]] inline Color shown(Color value, Tone tone) {
  constexpr float kFresnelOfWalls = 0.012F;
  if (tone <= Tone::kStudio)
    return pbr_neutral(max(value, Color{}), tone == Tone::kMapped ? kNeutralFresnel : kFresnelOfWalls);
  value = min(max(value, Color{}), Color::all(1));
  return tone == Tone::kLevels ? srgb_to_linear(value) : value;
}

Image<uint16_t> rounded(const Picture& picture, float scale) {
  Image<uint16_t> numbers(picture.subject.size);
  std::ranges::transform(picture.subject.pixels, numbers.pixels.begin(), [&](const Rgba& pixel) {
    return static_cast<uint16_t>(std::lrint(std::min(pixel.color.x * scale, float{UINT16_MAX})));
  });
  return numbers;
}

std::string encode_depth_as_png(const Picture& picture) {
  const float greatest = greatest_value(picture);
  return encode_grey_png(rounded(picture, UINT16_MAX / greatest),
                         {{"greatest_depth", fmt::to_string(greatest)}});
}

/// The value of a pixel is its id. Where there are few enough, a palette shows them too.
std::string encode_ids_as_png(const Picture& picture) {
  const float greatest = greatest_value(picture);
  if (greatest > UINT16_MAX) throw Error("a PNG holds no id above 65,535; write an EXR");
  const Image<uint16_t> ids = rounded(picture, 1);
  if (greatest > UINT8_MAX) return encode_grey_png(ids);
  std::vector<Rgba8> palette(static_cast<size_t>(greatest) + 1);
  for (size_t id = 0; id < palette.size(); ++id)
    palette[id] = to_levels(color_of_id(static_cast<float>(id)), 1);
  return encode_indexed_png(ids, palette);
}

}  // namespace

Image<Rgba> PictureEncoder::linear(const Picture& picture) const {
  // A colour behind depths or positions would pass for one of them.
  if (is_point_sampled(picture.pass)) return picture.subject;
  Image<Rgba> image(picture.subject.size);
  parallel_for(image.pixels.size(), kPixelsPerTask, [&](size_t i) {
    const Color shadow = shadow_at(picture, i);
    const Rgba behind = background.kind == Background::Kind::kColor
                            ? Rgba{background.color * shadow}
                            : Rgba{{}, std::max(1 - luminance(shadow), 0.0F)};
    image.pixels[i] = over(picture.subject.pixels[i], behind);
  });
  return image;
}

Image<Rgba8> PictureEncoder::for_display(const Picture& picture) const {
  if (picture.pass > Pass::kAlbedo) return levels_of_data(picture, background);
  const SrgbEncoder encoded;
  const Tone own = picture.pass == Pass::kAlbedo ? Tone::kClipped : tone;
  Image<Rgba8> image(picture.subject.size);
  parallel_for(image.pixels.size(), kPixelsPerTask, [&](size_t i) {
    const auto [value, alpha] = picture.subject.pixels[i];
    if (alpha == 1) {
      image.pixels[i] = encoded(shown(value, own));
      return;
    }
    const Color color = alpha > 0 ? shown(value / alpha, own) : Color{};
    const Color shadow = shadow_at(picture, i);
    if (background.kind == Background::Kind::kColor) {
      image.pixels[i] = encoded(mix(background.color * shadow, color, alpha));
      return;
    }
    // Browsers and editors blend the encoded values, so the shadow's alpha is what gives the right grey
    // there.
    const Rgba both = over({linear_to_srgb(color) * alpha, alpha},
                           {{}, std::max(1 - linear_to_srgb(luminance(shadow)), 0.0F)});
    image.pixels[i] = to_levels(both.alpha > 0 ? both.color / both.alpha : Color{}, both.alpha);
  });
  return image;
}

void PictureEncoder::check(Size size, ImageFormat format) const {
  if (background.kind == Background::Kind::kTransparent && !has_alpha(format) && !is_linear(format))
    throw Error("a JPEG cannot be transparent: write a PNG, WebP or EXR, or choose a background colour");
  check_encodable(size, format);
}

std::string PictureEncoder::encode(const Picture& picture, ImageFormat format) const {
  if (format == ImageFormat::kPng && picture.pass == Pass::kId) return encode_ids_as_png(picture);
  if (format == ImageFormat::kPng && picture.pass == Pass::kDepth) return encode_depth_as_png(picture);
  return is_linear(format) ? encode_image(linear(picture), format)
                           : encode_image(for_display(picture), format);
}

std::string PictureEncoder::encode(std::span<const Picture> layers, ImageFormat format) const {
  if (layers.size() == 1) return encode(layers.front(), format);
  std::deque<Image<Rgba>> images;
  std::vector<ImageLayer> named;
  for (const Picture& layer : layers) {
    const Pass pass = layer.pass;
    named.push_back({pass == Pass::kPicture ? "" : pass_names()[static_cast<size_t>(pass)],
                     images.emplace_back(linear(layer)),
                     pass == Pass::kDepth || pass == Pass::kMask || pass == Pass::kId});
  }
  return encode_exr(named);
}

}  // namespace raywright
