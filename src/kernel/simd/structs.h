// Structs of wide numbers. One is laid out like the same struct of plain numbers, with a register for each
// word, so the plain one may have no padding but at its end. math/lanes.h says what the functions do.
#pragma once

#include "kernel/simd/wide.h"

namespace raywright {

template <typename T, typename Other>
struct InLanesOf<T, RW_ISA::Wide<Other>> {
  using Type = std::conditional_t<std::is_same_v<T, bool>, RW_ISA::Mask, RW_ISA::Wide<T>>;
};

template <template <typename> typename Struct, typename T, typename Other>
struct InLanesOf<Struct<T>, RW_ISA::Wide<Other>> {
  using Type = Struct<RW_ISA::Wide<T>>;
};

template <typename T, size_t kCount, typename Other>
struct InLanesOf<std::array<T, kCount>, RW_ISA::Wide<Other>> {
  using Type = std::array<Like<T, RW_ISA::Floats>, kCount>;
};

}  // namespace raywright

namespace raywright::RW_ISA {

/// The reverse of Like.
template <typename T>
struct OneLaneOf {};

template <typename T>
struct OneLaneOf<Wide<T>> {
  using Type = T;
  using Word = std::conditional_t<std::is_same_v<T, double>, uint64_t, uint32_t>;
};

template <template <typename> typename Struct, typename T>
struct OneLaneOf<Struct<Wide<T>>> : OneLaneOf<Wide<T>> {
  using Type = Struct<T>;
};

template <typename T, size_t kCount>
  requires requires { typename OneLaneOf<T>::Type; }
struct OneLaneOf<std::array<T, kCount>> : OneLaneOf<T> {
  using Type = std::array<typename OneLaneOf<T>::Type, kCount>;
};

template <typename T>
concept IsWide = requires { typename OneLaneOf<T>::Type; };

template <IsWide Struct>
using Plain = typename OneLaneOf<Struct>::Type;

template <IsWide Struct>
inline constexpr size_t kWordsIn = [] {
  constexpr size_t kBytes = sizeof(Struct) / kLanes;
  constexpr size_t kPlainBytes = sizeof(Plain<Struct>);  // NOLINT(bugprone-sizeof-expression)
  static_assert(kBytes <= kPlainBytes && kPlainBytes - kBytes < alignof(Plain<Struct>));
  return kBytes / sizeof(typename OneLaneOf<Struct>::Word);
}();

/// A copy of part of a value.
template <typename Piece, typename Whole>
Piece piece_of(const Whole& whole, size_t byte) {
  Piece piece;
  std::memcpy(&piece, reinterpret_cast<const std::byte*>(&whole) + byte, sizeof piece);
  return piece;
}

template <typename Piece, typename Whole>
void set_piece(Whole& whole, size_t byte, Piece piece) {
  std::memcpy(reinterpret_cast<std::byte*>(&whole) + byte, &piece, sizeof piece);
}

template <IsWide Struct>
Plain<Struct> lane_of(const Struct& wide, int lane) {
  using Word = typename OneLaneOf<Struct>::Word;
  Plain<Struct> value;
#pragma GCC unroll 32
  for (size_t i = 0; i < kWordsIn<Struct>; ++i)
    set_piece(value, sizeof(Word) * i, piece_of<Word>(wide, sizeof(Word) * (i * kLanes + lane)));
  return value;
}

inline bool lane_of(Mask mask, int lane) {
  return (mask.bits() >> lane & 1) != 0;
}

template <IsWide Struct>
void set_lane(Struct& wide, int lane, const Plain<Struct>& value) {
  using Word = typename OneLaneOf<Struct>::Word;
#pragma GCC unroll 32
  for (size_t i = 0; i < kWordsIn<Struct>; ++i)
    set_piece(wide, sizeof(Word) * (i * kLanes + lane), piece_of<Word>(value, sizeof(Word) * i));
}

inline void set_lane(Mask& mask, int lane, bool value) {
  mask.set(lane, value);
}

/// A struct whose word i is `word_at(i)`.
template <typename Struct, typename WordAt>
Struct from_words(const WordAt& word_at) {
  static_assert(sizeof(typename OneLaneOf<Struct>::Word) == 4);
  Struct wide;
#pragma GCC unroll 32
  for (size_t i = 0; i < kWordsIn<Struct>; ++i) set_piece(wide, i * sizeof(Floats), word_at(i));
  return wide;
}

/// The same in every lane.
template <typename T>
Like<T, Floats> broadcast(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value;
  } else {
    return from_words<Like<T, Floats>>([&](size_t i) { return Words(piece_of<uint32_t>(value, 4 * i)); });
  }
}

template <IsWide Struct>
Struct pick(Mask first, const Struct& one, const Struct& other) {
  return from_words<Struct>([&](size_t i) {
    return pick(first, piece_of<Floats>(one, i * sizeof(Floats)),
                piece_of<Floats>(other, i * sizeof(Floats)));
  });
}

inline Mask pick(Mask first, Mask one, Mask other) {
  return (first && one) || (!first && other);
}

template <IsWide Struct>
Struct filled(Mask lanes, const Struct& wide) {
  return pick(lanes, wide, broadcast(lane_of(wide, std::countr_zero(lanes.bits()))));
}

template <typename ValueIn>
auto per_lane(Mask lanes, const ValueIn& value_in) {
  Like<decltype(value_in(0)), Floats> wide{};
  for_each_lane(lanes, [&](int lane) { set_lane(wide, lane, value_in(lane)); });
  return wide;
}

template <typename Key, typename Visit>
void for_each_distinct(Mask lanes, const Wide<Key>& keys, const Visit& visit) {
  for (unsigned left = lanes.bits(); left != 0;) {
    const Key key = lane_of(keys, std::countr_zero(left));
    const Mask alike = lanes && keys == key;
    visit(key, alike);
    left &= ~alike.bits();
  }
}

template <typename Key, typename ValueOf>
auto look_up(const Wide<Key>& keys, const ValueOf& value_of) {
  const Key first = lane_of(keys, 0);
  auto wide = broadcast(value_of(first));
  for_each_distinct(keys != first, keys,
                    [&](Key key, Mask lanes) { wide = pick(lanes, broadcast(value_of(key)), wide); });
  return wide;
}

// Whole structs go in and out of lanes four words at a time. Each group of four lanes is a 4 by 4 matrix, and
// all groups are transposed at once.

using FourWords = Register<float, 16>;
using FourRegisters = std::array<Floats, 4>;

inline FourRegisters transposed(const FourRegisters& rows) {
  return with_indices<kLanes>([&]<int... kLane> {
    const auto weave = [&]<int kFirst>(Register<float> a, Register<float> b) {
      return __builtin_shufflevector(a, b, (kLane / 4 * 4 + kFirst + kLane % 4 / 2 + kLane % 2 * kLanes)...);
    };
    const auto woven = [&](const FourRegisters& v) {
      return FourRegisters{Floats(weave.template operator()<0>(v[0].lanes, v[2].lanes)),
                           Floats(weave.template operator()<2>(v[0].lanes, v[2].lanes)),
                           Floats(weave.template operator()<0>(v[1].lanes, v[3].lanes)),
                           Floats(weave.template operator()<2>(v[1].lanes, v[3].lanes))};
    };
    return woven(woven(rows));
  });
}

/// `four_at(0)`, `four_at(1)` and so on, end to end.
template <int kCount = kLanes / 4, typename FourAt>
Register<float, 16 * kCount> joined(const FourAt& four_at, int first = 0) {
  if constexpr (kCount == 1) {
    return four_at(first);
  } else {
    const auto low = joined<kCount / 2>(four_at, first),
               high = joined<kCount / 2>(four_at, first + kCount / 2);
    return with_indices<4 * kCount>(
        [&]<int... kLane> { return __builtin_shufflevector(low, high, kLane...); });
  }
}

/// Calls `visit` with the first of each four words. The last four may overlap those before.
template <typename Struct, typename Visit>
void for_each_four_words(const Visit& visit) {
  static_assert(kWordsIn<Struct> >= 4);
#pragma GCC unroll 8
  for (size_t word = 0; word < kWordsIn<Struct>; word += 4) visit(std::min(word, kWordsIn<Struct> - 4));
}

/// Apart from gather_struct, so that its result is built in place and not copied.
template <typename T>
Like<T, Floats> gather_each(const T* base, Ints index) {
  Like<T, Floats> wide;
  for_each_four_words<Like<T, Floats>>([&](size_t word) {
    const auto row = [&](int k) {
      return Floats(
          joined([&](int group) { return piece_of<FourWords>(base[index.lanes[4 * group + k]], 4 * word); }));
    };
    const FourRegisters columns = transposed({row(0), row(1), row(2), row(3)});
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) set_piece(wide, (word + k) * sizeof(Floats), columns[k]);
  });
  return wide;
}

template <typename T>
Like<T, Floats> gather_struct(const T* base, Ints index) {
  return any(index != index.lanes[0]) ? gather_each(base, index) : broadcast(base[index.lanes[0]]);
}

/// A lane that is left out is written where the next one then goes, which takes no branch.
template <IsWide Struct>
size_t append_lanes(Mask lanes, const Struct& wide, Plain<Struct>* out) {
  const unsigned bits = lanes.bits();
  for_each_four_words<Struct>([&](size_t word) {
    const auto column = [&](size_t k) { return piece_of<Floats>(wide, (word + k) * sizeof(Floats)); };
    const FourRegisters rows = transposed({column(0), column(1), column(2), column(3)});
#pragma GCC unroll 16
    for (int lane = 0; lane < kLanes; ++lane) {
      set_piece(out[std::popcount(bits & ((1U << lane) - 1))], 4 * word,
                piece_of<FourWords>(rows[lane % 4], lane / 4 * sizeof(FourWords)));
    }
  });
  return std::popcount(bits);
}

}  // namespace raywright::RW_ISA
