// Reading images between their pixels.
#pragma once

#include "math/vector.h"

namespace raywright {

/// The two pixels on either side of a coordinate, and the weight of the second.
template <typename F>
struct PixelPairOf {
  using Index = Like<int, F>;

  Index first, second;
  F weight;

  /// `unit` is in [0, 1] across `count` pixels, which repeat.
  RW_KERNEL static PixelPairOf wrapped(F unit, Index count) {
    const auto [first, second, weight] = around(unit, count);
    return {pick(first < 0, count - 1, first), pick(second == count, Index(0), second), weight};
  }

  RW_KERNEL static PixelPairOf clamped(F unit, Index count) {
    const auto [first, second, weight] = around(unit, count);
    return {max(first, Index(0)), min(second, count - 1), weight};
  }

  /// From -1 to `count`.
  RW_KERNEL static PixelPairOf around(F unit, Index count) {
    const F place = unit * convert<float>(count) + 0.5F;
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

}  // namespace raywright
