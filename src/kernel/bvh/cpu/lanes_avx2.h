// Masks for AVX2: whole lanes of ones. Included under a target pragma.
#pragma once

#include "kernel/bvh/cpu/lanes_x86.h"

namespace raywright::RW_ISA {

using Mask8 = int32_t __attribute__((vector_size(32)));

inline Mask8 less(Float8 a, Float8 b) {
  return a < b;
}

inline Mask8 at_most(Float8 a, Float8 b) {
  return a <= b;
}

/// One bit a lane.
inline unsigned bits(Mask8 mask) {
  return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(mask)));
}

inline Float8 select(Mask8 mask, Float8 if_set, Float8 otherwise) {
  return _mm256_blendv_ps(otherwise, if_set, reinterpret_cast<__m256>(mask));
}

/// Moves the lanes of the set bits to the front, in order.
inline Float8 compress(unsigned lanes, Float8 v) {
  return Shuffle{reinterpret_cast<__m256i>(load(kSetBitPositions[lanes].data()))}(v);
}

}  // namespace raywright::RW_ISA
