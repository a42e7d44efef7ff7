// Low-discrepancy samples: pairs of Sobol' dimensions, Owen-scrambled and shuffled by hashing
// (Burley 2020, "Practical hash-based Owen scrambling").
#pragma once

#include "math/random.h"
#include "math/vector.h"

namespace raywright {

template <typename U>
RW_KERNEL constexpr U reverse_bits(U x) {
  x = x >> 24 | (x >> 8 & 0xff00U) | (x << 8 & 0xff0000U) | x << 24;
  x = (x >> 4 & 0x0f0f0f0fU) | (x & 0x0f0f0f0fU) << 4;
  x = (x >> 2 & 0x33333333U) | (x & 0x33333333U) << 2;
  return (x >> 1 & 0x55555555U) | (x & 0x55555555U) << 1;
}

/// One sample of one pixel. Its numbers depend on nothing else, so they may be drawn in any order.
template <typename F>
class SamplerOf {
 public:
  using U = Like<uint32_t, F>;

  SamplerOf() = default;
  RW_KERNEL SamplerOf(U pixel, U sample, uint32_t seed)
      : pixel_key_(scatter_bits(hash(seed) + pixel * 0x9e3779b9U)), reversed_sample_(reverse_bits(sample)) {}

  /// The first or second of two samples that take this one's place. All of a pixel's are stratified together.
  RW_KERNEL SamplerOf half(uint32_t which) const {
    SamplerOf own = *this;
    own.reversed_sample_ = reversed_sample_ >> 1 | which << 31;
    return own;
  }

  /// In [0, 1)². Any aligned run of 2^k samples is stratified in every grid of 2^k cells; different
  /// dimensions are independent.
  RW_KERNEL Vec2<F> pair(U dimension) const {
    const U key = key_of(dimension);
    const U index = shuffled_index(key);
    return {coordinate(index, key * 0x2c1b3c6dU + 1),
            coordinate(second_dimension(index), key * 0x297a2d39U + 2)};
  }

  RW_KERNEL F number(U dimension) const {
    const U key = key_of(dimension);
    return coordinate(shuffled_index(key), key * 0x2c1b3c6dU + 1);
  }

 private:
  /// Flips each bit by a hash of the bits below it (Laine and Karras 2011, with Vegdahl's constants).
  RW_KERNEL static constexpr U scramble(U x, U key) {
    x ^= x * 0x3d20adeaU;
    x += key;
    x *= key >> 16 | 1;
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
  }

  /// Multiplies by Pascal's triangle modulo 2.
  RW_KERNEL static constexpr U second_dimension(U x) {
    x ^= x >> 1 & 0x55555555U;
    x ^= x >> 2 & 0x33333333U;
    x ^= x >> 4 & 0x0f0f0f0fU;
    x ^= x >> 8 & 0x00ff00ffU;
    return x ^ x >> 16;
  }

  RW_KERNEL static constexpr F coordinate(U digits, U key) {
    return unit_float(reverse_bits(scramble(digits, key)));
  }

  RW_KERNEL U key_of(U dimension) const { return scatter_bits(pixel_key_ + dimension * 0x9e3779b9U); }
  RW_KERNEL U shuffled_index(U key) const { return reverse_bits(scramble(reversed_sample_, key)); }

  U pixel_key_ = 0;
  U reversed_sample_ = 0;
};

using Sampler = SamplerOf<float>;

}  // namespace raywright
