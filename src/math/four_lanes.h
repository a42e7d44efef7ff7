// Vectors of four lanes. Every 64-bit processor has them, so their users need no version for each.
#pragma once

#include "math/vector.h"

namespace raywright {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));

/// Gives `b` where `a` is NaN, as does max.
inline Float4 min(Float4 a, Float4 b) {
  return a < b ? a : b;
}

inline Float4 max(Float4 a, Float4 b) {
  return a > b ? a : b;
}

inline Float4 to_float4(Vec3f v) {
  return Float4{v.x, v.y, v.z, 0};
}

inline Float4 to_float4(Int4 v) {
  return __builtin_convertvector(v, Float4);
}

}  // namespace raywright
