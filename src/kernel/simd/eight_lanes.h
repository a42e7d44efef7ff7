// Eight lanes on any processor: one for each child of a BVH node, or each triangle of a leaf. Unlike
// wide.h's, their number is fixed by the data, and they are permuted and compressed. RW_ISA names the
// instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "math/four_lanes.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace raywright::RW_ISA {

using EightWords = std::array<uint32_t, 8>;

/// For each byte, the numbers of its set bits.
alignas(32) inline constexpr auto kSetBitPositions = [] {
  std::array<EightWords, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    size_t count = 0;
    for (uint32_t rest = byte; rest != 0; rest &= rest - 1) table[byte][count++] = std::countr_zero(rest);
  }
  return table;
}();

#ifdef __AVX2__

using Float8 = float __attribute__((vector_size(32)));

inline Float8 broadcast(float value) {
  return _mm256_set1_ps(value);
}

/// From any four-byte values, at any alignment.
inline Float8 load(const void* from) {
  return _mm256_loadu_ps(static_cast<const float*>(from));
}

inline void store(Float8 value, void* to) {
  _mm256_storeu_ps(static_cast<float*>(to), value);
}

inline Float8 multiply_add(Float8 a, Float8 b, Float8 c) {
  return _mm256_fmadd_ps(a, b, c);
}

/// Like max, this gives `b` where either is NaN.
inline Float8 min(Float8 a, Float8 b) {
  return _mm256_min_ps(a, b);
}

inline Float8 max(Float8 a, Float8 b) {
  return _mm256_max_ps(a, b);
}

/// The least of the lanes, in every lane.
inline Float8 least(Float8 v) {
  v = min(v, _mm256_permute2f128_ps(v, v, 1));
  v = min(v, _mm256_permute_ps(v, 0b01001110));
  return min(v, _mm256_permute_ps(v, 0b10110001));
}

inline float first_lane(Float8 v) {
  return v[0];
}

/// One bit a lane.
inline unsigned sign_bits(Int4 v) {
  return static_cast<unsigned>(_mm_movemask_ps(reinterpret_cast<__m128>(v)));
}

/// For each lane, the lane that it takes its value from.
struct Shuffle {
  __m256i sources;

  /// From four bits a lane.
  static Shuffle unpack(uint32_t nibbles) {
    const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return {_mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(nibbles)), shifts)};
  }

  Float8 operator()(Float8 v) const { return _mm256_permutevar8x32_ps(v, sources); }
};

#ifdef __AVX512F__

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

#else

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

#endif
#else

// Two halves of four, which the compiler maps to SSE, NEON or plain arithmetic.

struct Float8 {
  Float4 low, high;

  friend Float8 operator+(Float8 a, Float8 b) { return {a.low + b.low, a.high + b.high}; }
  friend Float8 operator-(Float8 a, Float8 b) { return {a.low - b.low, a.high - b.high}; }
  friend Float8 operator*(Float8 a, Float8 b) { return {a.low * b.low, a.high * b.high}; }
  friend Float8 operator/(Float8 a, Float8 b) { return {a.low / b.low, a.high / b.high}; }
  friend Float8 operator-(Float8 a) { return {-a.low, -a.high}; }
};

struct Mask8 {
  Int4 low, high;

  friend Mask8 operator&(Mask8 a, Mask8 b) { return {a.low & b.low, a.high & b.high}; }
  friend Mask8 operator^(Mask8 a, Mask8 b) { return {a.low ^ b.low, a.high ^ b.high}; }
};

inline Float8 broadcast(float value) {
  const Float4 half{value, value, value, value};
  return {half, half};
}

inline Float8 load(const void* from) {
  Float8 value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline void store(Float8 value, void* to) {
  std::memcpy(to, &value, sizeof value);
}

inline Float8 multiply_add(Float8 a, Float8 b, Float8 c) {
  return a * b + c;
}

inline Mask8 less(Float8 a, Float8 b) {
  return {a.low < b.low, a.high < b.high};
}

inline Mask8 at_most(Float8 a, Float8 b) {
  return {a.low <= b.low, a.high <= b.high};
}

inline unsigned merge_lanes(Int4 v) {
  return static_cast<unsigned>(v[0] | v[1] | v[2] | v[3]);
}

inline unsigned sign_bits(Int4 v) {
  return merge_lanes((v < 0) & Int4{1, 2, 4, 8});
}

inline unsigned bits(Mask8 mask) {
  return merge_lanes((mask.low & Int4{1, 2, 4, 8}) | (mask.high & Int4{16, 32, 64, 128}));
}

inline Float8 select(Mask8 mask, Float8 if_set, Float8 otherwise) {
  return {mask.low ? if_set.low : otherwise.low, mask.high ? if_set.high : otherwise.high};
}

inline Float8 min(Float8 a, Float8 b) {
  return {raywright::min(a.low, b.low), raywright::min(a.high, b.high)};
}

inline Float8 max(Float8 a, Float8 b) {
  return {raywright::max(a.low, b.low), raywright::max(a.high, b.high)};
}

inline Float8 least(Float8 v) {
  const Float4 half = raywright::min(v.low, v.high);
  return broadcast(std::min(std::min(half[0], half[1]), std::min(half[2], half[3])));
}

inline float first_lane(Float8 v) {
  return v.low[0];
}

struct Shuffle {
  EightWords sources;

  static Shuffle unpack(uint32_t nibbles) {
    Shuffle shuffle;
    for (int lane = 0; lane < 8; ++lane) shuffle.sources[lane] = nibbles >> 4 * lane & 7;
    return shuffle;
  }

  Float8 operator()(Float8 v) const {
    const auto from = std::bit_cast<EightWords>(v);
    EightWords to;
    for (int lane = 0; lane < 8; ++lane) to[lane] = from[sources[lane]];
    return load(to.data());
  }
};

inline Float8 compress(unsigned lanes, Float8 v) {
  return Shuffle{kSetBitPositions[lanes]}(v);
}

#endif

}  // namespace raywright::RW_ISA
