// Hashes, and plain random numbers made from them.
#pragma once

#include <bit>

#include "math/vector.h"

namespace raywright {

/// Scatters the bits of a number (Wellons's "lowbias32" constants).
template <typename U>
RW_KERNEL constexpr U scatter_bits(U x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

RW_KERNEL constexpr uint32_t hash(uint32_t x) {
  return scatter_bits(x);
}

RW_KERNEL constexpr uint32_t hash(uint32_t a, uint32_t b) {
  return hash(hash(a) + b * 0x9e3779b9U);
}

/// The high bits as a number in [0, 1).
template <typename U>
RW_KERNEL constexpr Like<float, U> unit_float(U bits) {
  return convert<float>(convert<int32_t>(bits >> 8)) * 0x1p-24F;
}

/// One more uniform number, from the last bits of `u.y`. Choices stretch `u.x`, so its own go by rounding.
template <typename F>
RW_KERNEL F third_number(Vec2<F> u) {
  return unit_float(scatter_bits(scatter_bits(std::bit_cast<Like<uint32_t, F>>(u.y)) + 0x9e3779b9U));
}

/// A stream of independent numbers (SplitMix64: Steele, Lea and Flood 2014).
class Random {
 public:
  RW_KERNEL explicit Random(uint64_t seed) : state_(seed) {}

  RW_KERNEL uint64_t bits() {
    uint64_t x = state_ += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
  }

  /// In [0, 1).
  RW_KERNEL float next_float() { return unit_float(static_cast<uint32_t>(bits() >> 32)); }
  RW_KERNEL double next_double() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  RW_KERNEL double between(double low, double high) { return mix(low, high, next_double()); }

 private:
  uint64_t state_;
};

/// Evenly over the unit sphere.
inline Vec3d random_direction(Random& random) {
  const double z = random.between(-1, 1);
  const double angle = radians(random.between(0, 360));
  return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

}  // namespace raywright
