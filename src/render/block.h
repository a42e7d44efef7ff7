// Squares of pixels, which are sampled together.
#pragma once

#include "math/bits.h"
#include "render/camera_rays.h"

namespace raywright {

/// With one sample a pixel, a block is one packet of camera rays.
inline constexpr int kBlockSide = 8;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;

struct Block {
  Pixel corner;
  /// How many samples each of its pixels is expected to take in all.
  int needs = 0;
  /// 1 once it has had the current round's.
  int sampled = 0;
  /// One bit for each pixel that is to be sampled, in Morton order.
  uint64_t pixels = ~uint64_t{0};
};

/// Pixel `i`, in Morton order, of a square of up to 16 a side.
RW_KERNEL Pixel morton_pixel(Pixel corner, int i) {
  const auto even_bits = [](int n) { return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8); };
  return {corner.x + even_bits(i), corner.y + even_bits(i >> 1)};
}

/// In Morton order, so that every run of them is compact. Also passes the pixel's bit.
template <typename Visit>
RW_KERNEL void for_each_pixel(const Block& block, Size size, const Visit& visit) {
  for (uint64_t left = block.pixels; left != 0; left &= left - 1) {
    const int i = lowest_bit(left);
    const Pixel pixel = morton_pixel(block.corner, i);
    if (pixel.x < size.width && pixel.y < size.height) visit(pixel, uint64_t{1} << i);
  }
}

inline int pixel_count(const Block& block, Size size) {
  if (block.corner.x + kBlockSide <= size.width && block.corner.y + kBlockSide <= size.height)
    return std::popcount(block.pixels);
  int count = 0;
  for_each_pixel(block, size, [&](Pixel, uint64_t) { ++count; });
  return count;
}

}  // namespace raywright
