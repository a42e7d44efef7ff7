// Masks for AVX-512: a register of one bit a lane. Included under a target pragma.
#pragma once

#include "kernel/bvh/cpu/lanes_x86.h"

namespace raywright::RW_ISA {

using Mask8 = __mmask8;

inline Mask8 less(Float8 a, Float8 b) {
  return _mm256_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

inline Mask8 at_most(Float8 a, Float8 b) {
  return _mm256_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

inline unsigned bits(Mask8 mask) {
  return mask;
}

inline Float8 select(Mask8 mask, Float8 if_set, Float8 otherwise) {
  return _mm256_mask_blend_ps(mask, otherwise, if_set);
}

inline Float8 compress(unsigned lanes, Float8 v) {
  return _mm256_mask_compress_ps(v, static_cast<Mask8>(lanes), v);
}

}  // namespace raywright::RW_ISA
