// Numbers with a value in each lane of a SIMD register: 16 lanes for AVX-512, 8 for AVX2, and 4 for SSE4 and
// NEON. They are the compilers' vector extensions. RW_ISA names the instruction set, which the whole source
// file is compiled for. math/lanes.h says what the functions do.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include <array>
#include <bit>
#include <cstring>

#include "math/vector.h"

namespace raywright::RW_ISA {

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

template <typename T, int kBytes>
struct RegisterOf {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias of a dependent type
  typedef T Type __attribute__((vector_size(kBytes)));
};
template <typename T, int kBytes = 4 * kLanes>
using Register = typename RegisterOf<T, kBytes>::Type;

/// `make` is given the numbers from 0 up, as template arguments.
template <int kCount, typename Make>
auto with_indices(const Make& make) {
  return [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return make.template operator()<kIndex...>();
  }(std::make_integer_sequence<int, kCount>());
}

// All that the vector extensions lack, or that g++ makes slow code of.
#if defined(__AVX512F__)
inline Register<float> root(Register<float> v) {
  return _mm512_maskz_sqrt_ps(0xffff, v);
}
inline Register<double> root(Register<double> v) {
  return _mm512_maskz_sqrt_pd(0xff, v);
}
inline Register<float> round_down(Register<float> v) {
  return _mm512_maskz_roundscale_ps(0xffff, v, _MM_FROUND_FLOOR);
}
inline Register<double> widen(Register<float, 32> v) {
  return _mm512_maskz_cvtps_pd(0xff, v);
}
#elif defined(__AVX2__)
inline unsigned sign_bits(Register<int32_t> v) {
  return _mm256_movemask_ps(reinterpret_cast<__m256>(v));
}
inline Register<float> root(Register<float> v) {
  return _mm256_sqrt_ps(v);
}
inline Register<double> root(Register<double> v) {
  return _mm256_sqrt_pd(v);
}
inline Register<float> round_down(Register<float> v) {
  return _mm256_floor_ps(v);
}
inline Register<double> widen(Register<float, 16> v) {
  return _mm256_cvtps_pd(v);
}
#elif defined(__x86_64__)
inline unsigned sign_bits(Register<int32_t> v) {
  return _mm_movemask_ps(reinterpret_cast<__m128>(v));
}
inline Register<float> root(Register<float> v) {
  return _mm_sqrt_ps(v);
}
inline Register<double> root(Register<double> v) {
  return _mm_sqrt_pd(v);
}
inline Register<float> round_down(Register<float> v) {
  return _mm_floor_ps(v);
}
inline Register<double> widen(Register<float, 8> v) {
  return _mm_cvtps_pd(__builtin_shufflevector(v, v, 0, 1, 2, 3));
}
#else
inline unsigned sign_bits(Register<int32_t> v) {
  return vaddvq_s32(v & Register<int32_t>{1, 2, 4, 8});
}
inline Register<float> root(Register<float> v) {
  return vsqrtq_f32(v);
}
inline Register<double> root(Register<double> v) {
  return vsqrtq_f64(v);
}
inline Register<float> round_down(Register<float> v) {
  return vrndmq_f32(v);
}
inline Register<double> widen(Register<float, 8> v) {
  return vcvt_f64_f32(v);
}
#endif

/// In which lanes something holds.
struct Mask {
#ifdef __AVX512F__
  /// A bit for each.
  __mmask16 lanes;

  Mask(bool value) : lanes(value ? 0xffff : 0) {}
  unsigned bits() const { return lanes; }
  void set(int lane, bool value) {
    lanes = static_cast<__mmask16>((lanes & ~(1U << lane)) | (value ? 1U : 0U) << lane);
  }

  template <typename V>
  V blend(V one, V other) const {
    return reinterpret_cast<V>(
        _mm512_mask_blend_ps(lanes, reinterpret_cast<__m512>(other), reinterpret_cast<__m512>(one)));
  }
  template <int kFloats, int kInts, typename V>
  static Mask compare(V a, V b) {
    if constexpr (std::is_same_v<V, Register<float>>)
      return of(_mm512_cmp_ps_mask(a, b, kFloats));
    else if constexpr (std::is_same_v<V, Register<int>>)
      return of(_mm512_cmp_epi32_mask(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b), kInts));
    else
      return of(_mm512_cmp_epu32_mask(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b), kInts));
  }
  template <typename V>
  static Mask equal(V a, V b) {
    return compare<_CMP_EQ_OQ, _MM_CMPINT_EQ>(a, b);
  }
  template <typename V>
  static Mask less(V a, V b) {
    return compare<_CMP_LT_OQ, _MM_CMPINT_LT>(a, b);
  }
  template <typename V>
  static Mask at_most(V a, V b) {
    return compare<_CMP_LE_OQ, _MM_CMPINT_LE>(a, b);
  }
#else
  /// All ones or all zeros in each.
  Register<int32_t> lanes;

  Mask(bool value) : lanes(Register<int32_t>{} - static_cast<int>(value)) {}
  unsigned bits() const { return sign_bits(lanes); }
  void set(int lane, bool value) { lanes[lane] = -static_cast<int>(value); }

  template <typename V>
  V blend(V one, V other) const {
    return lanes < 0 ? one : other;
  }
  template <typename V>
  static Mask equal(V a, V b) {
    return of(a == b);
  }
  template <typename V>
  static Mask less(V a, V b) {
    return of(a < b);
  }
  template <typename V>
  static Mask at_most(V a, V b) {
    return of(a <= b);
  }
#endif

  Mask() = default;
  static Mask of(decltype(lanes) value) {
    Mask mask;
    mask.lanes = value;
    return mask;
  }

  friend Mask operator&&(Mask a, Mask b) { return of(a.lanes & b.lanes); }
  friend Mask operator||(Mask a, Mask b) { return of(a.lanes | b.lanes); }
  friend Mask operator!(Mask a) { return of(~a.lanes); }
  friend Mask operator==(Mask a, Mask b) { return of(~(a.lanes ^ b.lanes)); }
  friend bool any(Mask mask) { return mask.bits() != 0; }
};

/// Of a type of four bytes.
template <typename T>
struct Wide {
  Register<T> lanes;

  Wide() = default;
  Wide(T value) : lanes(value - Register<T>{}) {}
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

  friend Mask operator==(Wide a, Wide b) { return Mask::equal(a.lanes, b.lanes); }
  friend Mask operator!=(Wide a, Wide b) { return !(a == b); }
  friend Mask operator<(Wide a, Wide b) { return Mask::less(a.lanes, b.lanes); }
  friend Mask operator>(Wide a, Wide b) { return b < a; }
  friend Mask operator<=(Wide a, Wide b) { return Mask::at_most(a.lanes, b.lanes); }
  friend Mask operator>=(Wide a, Wide b) { return b <= a; }

  /// Like the standard ones, these give `a` where either is NaN.
  friend Wide min(Wide a, Wide b) { return Wide(b.lanes < a.lanes ? b.lanes : a.lanes); }
  friend Wide max(Wide a, Wide b) { return Wide(a.lanes < b.lanes ? b.lanes : a.lanes); }
  friend Wide pick(Mask first, Wide one, Wide other) { return Wide(first.blend(one.lanes, other.lanes)); }
};

/// In two registers.
template <>
struct Wide<double> {
  Register<double> low, high;

  Wide() = default;
  Wide(double value) : low(value - Register<double>{}), high(low) {}
  Wide(Register<double> low, Register<double> high) : low(low), high(high) {}
  explicit Wide(Wide<float> value)
      : low(widen(half<0>(value.lanes))), high(widen(half<kLanes / 2>(value.lanes))) {}

  template <std::same_as<float> To>
  Register<To> converted() const {
    using Half = Register<float, 2 * kLanes>;
    const Half first = __builtin_convertvector(low, Half), second = __builtin_convertvector(high, Half);
    return with_indices<kLanes>(
        [&]<int... kLane> { return __builtin_shufflevector(first, second, kLane...); });
  }

  friend Wide operator-(Wide a) { return {-a.low, -a.high}; }
  friend Wide operator+(Wide a, Wide b) { return {a.low + b.low, a.high + b.high}; }
  friend Wide operator-(Wide a, Wide b) { return {a.low - b.low, a.high - b.high}; }
  friend Wide operator*(Wide a, Wide b) { return {a.low * b.low, a.high * b.high}; }
  friend Wide operator/(Wide a, Wide b) { return {a.low / b.low, a.high / b.high}; }
  friend Wide sqrt(Wide a) { return {root(a.low), root(a.high)}; }
  friend Wide min(Wide a, Wide b) {
    return {b.low < a.low ? b.low : a.low, b.high < a.high ? b.high : a.high};
  }
  friend Wide max(Wide a, Wide b) {
    return {a.low < b.low ? b.low : a.low, a.high < b.high ? b.high : a.high};
  }

 private:
  template <int kFirst>
  static Register<float, 2 * kLanes> half(Register<float> whole) {
    return with_indices<kLanes / 2>(
        [&]<int... kLane> { return __builtin_shufflevector(whole, whole, (kFirst + kLane)...); });
  }
};

using Floats = Wide<float>;
using Ints = Wide<int>;
using Words = Wide<uint32_t>;

/// As two words, so that it lies in a struct as numbers do.
template <typename T>
struct Wide<T*> {
  Words low, high;

  Wide() = default;
  Wide(T* pointer)
      : low(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer))),
        high(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer) >> 32)) {}
  Wide(std::nullptr_t) : low(0), high(0) {}

  friend Mask operator==(const Wide& a, const Wide& b) { return ((a.low ^ b.low) | (a.high ^ b.high)) == 0; }
  friend Mask operator!=(const Wide& a, const Wide& b) { return !(a == b); }
};

inline Ints lane_numbers(Ints /*like*/) {
  return with_indices<kLanes>([]<int... kLane> { return Ints(Register<int>{kLane...}); });
}

inline void release_registers(Mask /*like*/) {
#ifdef __AVX2__
  _mm256_zeroupper();
#endif
}

template <typename Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (unsigned left = lanes.bits(); left != 0; left &= left - 1) visit(std::countr_zero(left));
}

/// Plain loads are quicker than the gather instruction on most processors.
template <typename T>
Wide<T> gather(const T* base, Ints index) {
  return with_indices<kLanes>(
      [&]<int... kLane> { return Wide<T>(Register<T>{base[index.lanes[kLane]]...}); });
}

inline std::pair<Floats, Floats> gather_pair(const float* base, Ints index) {
  const auto pair_in = [&](int lane) {
    double pair = 0;
    std::memcpy(&pair, base + 2 * ptrdiff_t{index.lanes[lane]}, sizeof pair);
    return pair;
  };
  const auto pairs_from = [&](int first) {
    return with_indices<kLanes / 2>([&]<int... kLane> {
      return reinterpret_cast<Register<float>>(Register<double>{pair_in(first + kLane)...});
    });
  };
  const Register<float> one = pairs_from(0), other = pairs_from(kLanes / 2);
  return with_indices<kLanes>([&]<int... kLane> {
    return std::pair(Floats(__builtin_shufflevector(one, other, (2 * kLane)...)),
                     Floats(__builtin_shufflevector(one, other, (2 * kLane + 1)...)));
  });
}

}  // namespace raywright::RW_ISA
