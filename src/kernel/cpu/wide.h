// Numbers with a value in each lane of a vector register, for code that is a template over its number type.
// RW_ISA names the instruction set, which the whole source file is compiled for.
#pragma once

#include <immintrin.h>

#include <array>
#include <bit>
#include <cstring>

#include "math/vector.h"

namespace raywright::RW_ISA {

#ifdef __AVX512F__
inline constexpr int kLanes = 16;
#else
inline constexpr int kLanes = 8;
#endif

template <typename T>
struct RegisterOf {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias of a dependent type
  typedef T Type __attribute__((vector_size(4 * kLanes)));
};
template <typename T>
using Register = typename RegisterOf<T>::Type;

/// All ones in the lanes where something holds.
struct Mask {
  Register<int32_t> lanes;

  Mask(bool value)
      : lanes(Register<int32_t>{} - static_cast<int>(value)) {}  // NOLINT(google-explicit-constructor)
  explicit Mask(Register<int32_t> value) : lanes(value) {}

  /// One for each lane.
  unsigned bits() const {
#ifdef __AVX512F__
    return _mm512_movepi32_mask(reinterpret_cast<__m512i>(lanes));
#else
    return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(lanes)));
#endif
  }

  friend Mask operator&&(Mask a, Mask b) { return Mask(a.lanes & b.lanes); }
  friend Mask operator||(Mask a, Mask b) { return Mask(a.lanes | b.lanes); }
  friend Mask operator!(Mask a) { return Mask(~a.lanes); }
  friend bool any(Mask mask) { return mask.bits() != 0; }
};

/// Of a type of four bytes.
template <typename T>
struct Wide {
  Register<T> lanes;

  Wide() = default;
  Wide(T value) : lanes(value - Register<T>{}) {}  // NOLINT(google-explicit-constructor)
  explicit Wide(Register<T> value) : lanes(value) {}
  template <typename Other>
  explicit Wide(Wide<Other> other) : lanes(other.template converted<T>()) {}

  template <typename To>
  Register<To> converted() const {
    return __builtin_convertvector(lanes, Register<To>);
  }

  friend Wide operator-(Wide a) { return Wide(-a.lanes); }
  friend Wide operator+(Wide a, Wide b) { return Wide(a.lanes + b.lanes); }
  friend Wide operator-(Wide a, Wide b) { return Wide(a.lanes - b.lanes); }
  friend Wide operator*(Wide a, Wide b) { return Wide(a.lanes * b.lanes); }
  friend Wide operator/(Wide a, Wide b) { return Wide(a.lanes / b.lanes); }
  friend Wide operator&(Wide a, Wide b) { return Wide(a.lanes & b.lanes); }
  friend Wide operator|(Wide a, Wide b) { return Wide(a.lanes | b.lanes); }
  friend Wide operator^(Wide a, Wide b) { return Wide(a.lanes ^ b.lanes); }
  friend Wide operator<<(Wide a, int bits) { return Wide(a.lanes << bits); }
  friend Wide operator>>(Wide a, int bits) { return Wide(a.lanes >> bits); }
  Wide& operator+=(Wide b) { return *this = *this + b; }
  Wide& operator*=(Wide b) { return *this = *this * b; }
  Wide& operator^=(Wide b) { return *this = *this ^ b; }

  friend Mask operator==(Wide a, Wide b) { return Mask(a.lanes == b.lanes); }
  friend Mask operator!=(Wide a, Wide b) { return Mask(a.lanes != b.lanes); }
  friend Mask operator<(Wide a, Wide b) { return Mask(a.lanes < b.lanes); }
  friend Mask operator>(Wide a, Wide b) { return Mask(a.lanes > b.lanes); }
  friend Mask operator>=(Wide a, Wide b) { return Mask(a.lanes >= b.lanes); }

  /// Like the standard ones, these give `a` where either is NaN.
  friend Wide min(Wide a, Wide b) { return Wide(b.lanes < a.lanes ? b.lanes : a.lanes); }
  friend Wide max(Wide a, Wide b) { return Wide(a.lanes < b.lanes ? b.lanes : a.lanes); }
  friend Wide pick(Mask first, Wide one, Wide other) {
    return Wide(first.lanes < 0 ? one.lanes : other.lanes);
  }
};

/// In two registers.
template <>
struct Wide<double> {
  Register<double> low, high;

  Wide() = default;
  Wide(double value) : low(value - Register<double>{}), high(low) {}  // NOLINT(google-explicit-constructor)
  Wide(Register<double> low, Register<double> high) : low(low), high(high) {}
#ifdef __AVX512F__
  explicit Wide(Wide<float> value)
      : low(_mm512_cvtps_pd(_mm512_castps512_ps256(value.lanes))),
        high(_mm512_cvtps_pd(_mm512_extractf32x8_ps(value.lanes, 1))) {}

  template <std::same_as<float> To>
  Register<To> converted() const {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high), 1);
  }
#else
  explicit Wide(Wide<float> value)
      : low(_mm256_cvtps_pd(_mm256_castps256_ps128(value.lanes))),
        high(_mm256_cvtps_pd(_mm256_extractf128_ps(value.lanes, 1))) {}

  template <std::same_as<float> To>
  Register<To> converted() const {
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
  }
#endif

  friend Wide operator-(Wide a) { return {-a.low, -a.high}; }
  friend Wide operator+(Wide a, Wide b) { return {a.low + b.low, a.high + b.high}; }
  friend Wide operator-(Wide a, Wide b) { return {a.low - b.low, a.high - b.high}; }
  friend Wide operator*(Wide a, Wide b) { return {a.low * b.low, a.high * b.high}; }
  friend Wide operator/(Wide a, Wide b) { return {a.low / b.low, a.high / b.high}; }
  friend Wide min(Wide a, Wide b) {
    return {b.low < a.low ? b.low : a.low, b.high < a.high ? b.high : a.high};
  }
  friend Wide max(Wide a, Wide b) {
    return {a.low < b.low ? b.low : a.low, a.high < b.high ? b.high : a.high};
  }
};

using Floats = Wide<float>;
using Words = Wide<uint32_t>;

inline Floats sqrt(Floats x) {
#ifdef __AVX512F__
  return Floats(_mm512_sqrt_ps(x.lanes));
#else
  return Floats(_mm256_sqrt_ps(x.lanes));
#endif
}

inline Floats copysign(Floats size, Floats sign) {
  constexpr uint32_t kSign = 1U << 31;
  return std::bit_cast<Floats>((std::bit_cast<Words>(size) & ~kSign) | (std::bit_cast<Words>(sign) & kSign));
}

inline Floats abs(Floats x) {
  return copysign(x, 0);
}

/// Plain loads are quicker than the gather instruction on most processors.
template <typename T>
Wide<T> gather(const T* base, Wide<int> index) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Wide<T>(Register<T>{base[index.lanes[kLane]]...});
  }(std::make_integer_sequence<int, kLanes>());
}

inline std::pair<Floats, Floats> gather_pair(const float* base, Wide<int> index) {
  const auto pair_in = [&](int lane) {
    double pair = 0;
    std::memcpy(&pair, base + 2 * ptrdiff_t{index.lanes[lane]}, sizeof pair);
    return pair;
  };
  const auto [low, high] = [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return Wide<double>(Register<double>{pair_in(kLane)...},
                        Register<double>{pair_in(kLanes / 2 + kLane)...});
  }(std::make_integer_sequence<int, kLanes / 2>());
  const auto one = reinterpret_cast<Register<float>>(low), other = reinterpret_cast<Register<float>>(high);
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return std::pair(Floats(__builtin_shufflevector(one, other, (2 * kLane)...)),
                     Floats(__builtin_shufflevector(one, other, (2 * kLane + 1)...)));
  }(std::make_integer_sequence<int, kLanes>());
}

// A struct of wide numbers is laid out like the same struct of plain ones, a register for each word.

template <typename Struct>
inline constexpr size_t kWordsIn = sizeof(Struct) / (size_t{4} * kLanes);

template <typename T>
Vec2<Wide<T>> pick(Mask first, const Vec2<Wide<T>>& one, const Vec2<Wide<T>>& other) {
  return {pick(first, one.x, other.x), pick(first, one.y, other.y)};
}

template <typename Struct>
Struct pick(Mask first, const Struct& one, const Struct& other) {
  auto words = std::bit_cast<std::array<Floats, kWordsIn<Struct>>>(one);
  const auto others = std::bit_cast<std::array<Floats, kWordsIn<Struct>>>(other);
#pragma GCC unroll 16
  for (size_t i = 0; i < words.size(); ++i) words[i] = pick(first, words[i], others[i]);
  return std::bit_cast<Struct>(words);
}

template <typename Struct, typename Plain>
void set_lane(Struct& wide, int lane, const Plain& value) {
  static_assert(sizeof(Plain) >= 4 * kWordsIn<Struct>);
#pragma GCC unroll 16
  for (size_t i = 0; i < kWordsIn<Struct>; ++i)
    std::memcpy(reinterpret_cast<std::byte*>(&wide) + 4 * (i * kLanes + lane),
                reinterpret_cast<const std::byte*>(&value) + 4 * i, 4);
}

template <typename Plain, typename Struct>
void get_lane(const Struct& wide, int lane, Plain& value) {
  static_assert(sizeof(Plain) >= 4 * kWordsIn<Struct>);
#pragma GCC unroll 16
  for (size_t i = 0; i < kWordsIn<Struct>; ++i)
    std::memcpy(reinterpret_cast<std::byte*>(&value) + 4 * i,
                reinterpret_cast<const std::byte*>(&wide) + 4 * (i * kLanes + lane), 4);
}

template <typename Plain, typename Struct>
Plain lane_of(const Struct& wide, int lane) {
  Plain value;
  get_lane(wide, lane, value);
  return value;
}

/// 0, 1, 2 and so on.
inline Words lane_numbers() {
  Words numbers = 0;
  for (int lane = 0; lane < kLanes; ++lane) numbers.lanes[lane] = lane;
  return numbers;
}

template <typename Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (unsigned left = lanes.bits(); left != 0; left &= left - 1) visit(std::countr_zero(left));
}

}  // namespace raywright::RW_ISA

namespace raywright {

template <typename T, typename Other>
struct InLanesOf<T, RW_ISA::Wide<Other>> {
  using Type = std::conditional_t<std::is_same_v<T, bool>, RW_ISA::Mask, RW_ISA::Wide<T>>;
};

}  // namespace raywright
