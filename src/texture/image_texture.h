// A picture on a surface, filtered by the ray's cone (Akenine-Möller et al. 2019, "Texture level of detail
// strategies for real-time ray tracing").
#pragma once

#include "image/bilinear.h"
#include "texture/layout.h"
#include "texture/mip_map.h"

namespace raywright {

struct ImageTexture {
  static constexpr Heading kHeading{"image", "A picture"};

  enum class Channel : uint8_t { kAll, kRed, kGreen, kBlue, kAlpha };
  enum class Encoding : uint8_t { kByUse, kSrgb, kLinear };

  TextureLayout layout{};
  Channel channel = Channel::kAll;
  Encoding encoding = Encoding::kByUse;
  /// For the alpha channel alone, which is otherwise linear.
  bool has_srgb_alpha = false;

  /// Compiling fills these in from the Texture's image. The last has the value of each 8-bit level.
  const MipLevel* levels = nullptr;
  int level_count = 0;
  const float* level_values = nullptr;

  void declare(auto& schema) {
    layout.declare(schema);
    schema.choice({"wrap", "What lies beyond its edges"}, layout.wrap_u, {"repeat", "clamp", "mirror"});
    layout.wrap_v = layout.wrap_u;
    schema.flag({"nearest", "Whether pixels are squares"}, layout.nearest);
    schema.choice({"channel", "One alone gives a grey"}, channel, {"all", "red", "green", "blue", "alpha"});
    schema.choice({"encoding", "Of 8-bit pixels. By use, it is sRGB for a colour and else linear"}, encoding,
                  {"by-use", "srgb", "linear"});
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& point, const TextureInputsOf<F>& /*inputs*/) const {
    using Index = Like<int, F>;
    const Index level = level_for(point);
    const Vec2<Index> size = look_up(level, [&](int own) {
      return Vec2<int>{levels[own].size.width, levels[own].size.height};
    });
    const Vec2<F> place = layout.place_of(point);
    return bilinear(pair(place.x, size.x, layout.wrap_u), pair(1 - place.y, size.y, layout.wrap_v),
                    [&](Index column, Index row) { return texel<F>(level, row * size.x + column); });
  }

  float finest_detail() const { return layout.projection.finest_detail(); }

  bool operator==(const ImageTexture&) const = default;

 private:
  /// The smallest level whose texels are no wider than the cone's footprint is at its narrowest. So nothing
  /// is blurred along either axis, and the pixel's other samples deal with the longer one.
  template <typename F>
  RW_KERNEL Like<int, F> level_for(const TexturePointOf<F>& point) const {
    using Index = Like<int, F>;
    if (layout.second_uvs || layout.nearest || layout.is_projected()) return 0;
    const Vec2<F> x =
        (point.du * layout.u.x + point.dv * layout.v.x) * static_cast<float>(levels->size.width);
    const Vec2<F> y =
        (point.du * layout.u.y + point.dv * layout.v.y) * static_cast<float>(levels->size.height);
    const F squared =
        square(x.x * y.y - x.y * y.x) / max(square(x.x) + square(x.y), square(y.x) + square(y.y));
    const Index exponent = (std::bit_cast<Index>(max(F(1), squared)) >> 23) - 127;
    return min(exponent >> 1, Index(level_count - 1));
  }

  template <typename F>
  RW_KERNEL PixelPairOf<F> pair(F unit, Like<int, F> count, TextureLayout::Wrap wrap) const {
    PixelPairOf<F> pair = wrap == TextureLayout::Wrap::kRepeat ? PixelPairOf<F>::wrapped(unit, count)
                                                               : PixelPairOf<F>::clamped(unit, count);
    if (layout.nearest) pair.weight = pick(pair.weight < 0.5F, F(0), F(1));
    return pair;
  }

  template <typename F>
  RW_KERNEL Vec3<F> texel(Like<int, F> level, Like<int, F> index) const {
    const auto load = [&](const auto& from) {
      return per_lane(MaskOf<F>(true),
                      [&](int lane) { return from(levels[lane_of(level, lane)], lane_of(index, lane)); });
    };
    const int only = static_cast<int>(channel) - static_cast<int>(Channel::kRed);
    if (levels->bytes.empty()) {
      const Vec3<F> color = load([](const MipLevel& own, int i) { return own.floats[i]; });
      return channel == Channel::kAll ? color : Vec3<F>::all(channel == Channel::kAlpha ? F(1) : color[only]);
    }
    const auto word = load([](const MipLevel& own, int i) { return std::bit_cast<int>(own.bytes[i]); });
    const auto decoded = [&](int byte) { return gather(level_values, (word >> (8 * byte)) & 255); };
    return channel == Channel::kAll ? Vec3<F>{decoded(0), decoded(1), decoded(2)}
                                    : Vec3<F>::all(decoded(only));
  }
};

}  // namespace raywright
