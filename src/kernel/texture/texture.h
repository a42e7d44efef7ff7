// Reading images between their pixels.
#pragma once

#include <array>
#include <span>

#include "image/image.h"
#include "scene/material.h"

namespace raywright {

/// The two pixels on either side of a coordinate, and the weight of the second.
template <typename F>
struct PixelPairOf {
  using Index = Like<int, F>;

  Index first, second;
  F weight;

  /// `unit` is in [0, 1] across `count` pixels, which repeat.
  RW_KERNEL static PixelPairOf wrapped(F unit, int count) {
    const auto [first, second, weight] = around(unit, count);
    return {pick(first < 0, Index(count - 1), first), pick(second == count, Index(0), second), weight};
  }

  RW_KERNEL static PixelPairOf clamped(F unit, int count) {
    const auto [first, second, weight] = around(unit, count);
    return {max(first, Index(0)), min(second, Index(count - 1)), weight};
  }

  /// From -1 to `count`.
  RW_KERNEL static PixelPairOf around(F unit, int count) {
    const F place = unit * static_cast<float>(count) + 0.5F;
    const Index second = convert<int>(place);
    return {second - 1, second, place - convert<float>(second)};
  }
};

using PixelPair = PixelPairOf<float>;

template <typename F, typename PixelAt>
RW_KERNEL auto bilinear(const PixelPairOf<F>& columns, const PixelPairOf<F>& rows, const PixelAt& pixel) {
  const auto across = [&](Like<int, F> y) {
    return mix(pixel(columns.first, y), pixel(columns.second, y), columns.weight);
  };
  return mix(across(rows.first), across(rows.second), rows.weight);
}

template <typename F>
struct TexelOf {
  Vec3<F> color;
  F alpha;

  RW_KERNEL friend TexelOf operator+(const TexelOf& a, const TexelOf& b) {
    return {a.color + b.color, a.alpha + b.alpha};
  }
  RW_KERNEL friend TexelOf operator-(const TexelOf& a, const TexelOf& b) {
    return {a.color - b.color, a.alpha - b.alpha};
  }
  RW_KERNEL friend TexelOf operator*(const TexelOf& a, F s) { return {a.color * s, a.alpha * s}; }
};

/// The value of each 8-bit level.
using LevelTable = std::array<float, 256>;

struct TextureView {
  TextureLayout layout{};
  /// Without pixels, it is a checker.
  std::span<const Rgba8> pixels{};
  Size size{};
  std::array<Color, 2> checker{};

  /// `levels` decode all channels but alpha.
  template <typename F>
  RW_KERNEL TexelOf<F> at(Vec2<F> uv, const LevelTable& levels) const {
    using Index = Like<int, F>;
    const F x = into_unit(layout.origin.x + layout.u.x * uv.x + layout.v.x * uv.y, layout.wrap_u);
    const F y = into_unit(layout.origin.y + layout.u.y * uv.x + layout.v.y * uv.y, layout.wrap_v);
    if (pixels.empty())
      return {pick((x < 0.5F) == (y < 0.5F), spread<F>(checker[0]), spread<F>(checker[1])), 1};
    return bilinear(
        pair(x, size.width, layout.wrap_u), pair(1 - y, size.height, layout.wrap_v),
        [&](Index column, Index row) {
          const Index index = row * size.width + column;
          const auto pixel = per_lane(MaskOf<F>(true), [&](int lane) {
            const Rgba8 own = pixels[lane_of(index, lane)];
            return TexelOf<float>{{levels[own.r], levels[own.g], levels[own.b]}, static_cast<float>(own.a)};
          });
          return TexelOf<F>{pixel.color, pixel.alpha / 255};
        });
  }

 private:
  template <typename F>
  RW_KERNEL static F into_unit(F x, TextureLayout::Wrap wrap) {
    if (wrap == TextureLayout::Wrap::kRepeat) x = x - floor(x);
    if (wrap == TextureLayout::Wrap::kMirror) x = 1 - abs(x - 2 * floor(x * 0.5F) - 1);
    return min(max(F(0), x), F(1));
  }

  template <typename F>
  RW_KERNEL PixelPairOf<F> pair(F unit, int count, TextureLayout::Wrap wrap) const {
    PixelPairOf<F> pair = wrap == TextureLayout::Wrap::kRepeat ? PixelPairOf<F>::wrapped(unit, count)
                                                               : PixelPairOf<F>::clamped(unit, count);
    if (layout.nearest) pair.weight = pick(pair.weight < 0.5F, F(0), F(1));
    return pair;
  }
};

}  // namespace raywright
