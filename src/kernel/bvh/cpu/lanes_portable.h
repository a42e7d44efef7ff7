// Eight lanes as two halves of four, which the compiler maps to SSE2, NEON or plain arithmetic.
// lanes_x86.h and lanes_avx2.h say what each function does.
#pragma once

namespace raywright::RW_ISA {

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
  Lanes<uint32_t> sources;

  static Shuffle unpack(uint32_t nibbles) {
    Shuffle shuffle;
    for (int lane = 0; lane < kBvhWidth; ++lane) shuffle.sources[lane] = nibbles >> 4 * lane & 7;
    return shuffle;
  }

  Float8 operator()(Float8 v) const {
    const auto from = std::bit_cast<Lanes<uint32_t>>(v);
    Lanes<uint32_t> to;
    for (int lane = 0; lane < kBvhWidth; ++lane) to[lane] = from[sources[lane]];
    return load(to.data());
  }
};

inline Float8 compress(unsigned lanes, Float8 v) {
  return Shuffle{kSetBitPositions[lanes]}(v);
}

}  // namespace raywright::RW_ISA
