// Counting and finding bits, which a GPU does by instructions of its own.
#pragma once

#include <bit>

#include "math/scalar.h"

namespace raywright {

RW_KERNEL float float_of_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

RW_KERNEL int count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// These two number the bits from the least, and need one to be set.
RW_KERNEL int highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - std::countl_zero(bits);
#endif
}

RW_KERNEL int lowest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

/// Of a positive number. Dividing by it is exact, and leaves from 1 to 2.
RW_KERNEL float power_of_two_below(float value) {
  constexpr uint32_t kExponent = 0x7f800000;
  return float_of_bits(std::bit_cast<uint32_t>(value) & kExponent);
}

}  // namespace raywright
