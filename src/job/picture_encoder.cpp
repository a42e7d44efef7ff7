#include "job/picture_encoder.h"

#include "base/parallel.h"
#include "image/levels.h"
#include "image/tone_map.h"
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

/// Linear colour on a display, for a value that is not multiplied by alpha.
[[gnu::always_inline]] inline Color shown(Color value, Pass pass, Tone tone, float greatest_depth) {
  switch (pass) {
    case Pass::kPicture:
      if (tone == Tone::kMapped) return pbr_neutral(max(value, Color{}));
      value = min(max(value, Color{}), Color::all(1));
      return tone == Tone::kLevels ? srgb_to_linear(value) : value;
    case Pass::kNormal: return srgb_to_linear(value * 0.5F + Color::all(0.5F));
    case Pass::kDepth: return srgb_to_linear(value / greatest_depth);
    default: return value;
  }
}

}  // namespace

Image<Rgba> finish_linear(const Picture& picture, const Background& background) {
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

Image<Rgba8> finish_for_display(const Picture& picture, const Background& background, Pass pass, Tone tone) {
  const SrgbEncoder encoded;
  float greatest_depth = std::numeric_limits<float>::min();
  if (pass == Pass::kDepth) {
    for (const Rgba& pixel : picture.subject.pixels) greatest_depth = std::max(greatest_depth, pixel.color.x);
  }
  Image<Rgba8> image(picture.subject.size);
  parallel_for(image.pixels.size(), kPixelsPerTask, [&](size_t i) {
    const auto [value, alpha] = picture.subject.pixels[i];
    if (alpha == 1) {
      image.pixels[i] = encoded(shown(value, pass, tone, greatest_depth));
      return;
    }
    const Color color = alpha > 0 ? shown(value / alpha, pass, tone, greatest_depth) : Color{};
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
  if (is_linear(format)) return encode_image(finish_linear(picture, background), format);
  return encode_image(finish_for_display(picture, background, pass, tone), format);
}

}  // namespace raywright
