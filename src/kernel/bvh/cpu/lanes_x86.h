// Eight lanes in one register: what AVX2 and AVX-512 have in common. Included under a target pragma.
#pragma once

namespace raywright::RW_ISA {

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

}  // namespace raywright::RW_ISA
