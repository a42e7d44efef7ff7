// Structs that are stored as an array for each of their words.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "math/kernel.h"

namespace raywright {

/// A warp's lanes then read neighbouring words, and a stage reads only the fields that it uses.
template <typename T>
struct Columns {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(uint32_t) == 0);
  static constexpr size_t kWords = sizeof(T) / sizeof(uint32_t);

  uint32_t* words;
  size_t rows;

  RW_KERNEL T load(uint32_t row) const {
    std::array<uint32_t, kWords> own;
    RW_UNROLL
    for (size_t i = 0; i < kWords; ++i) own[i] = words[i * rows + row];
    T value;
    std::memcpy(static_cast<void*>(&value), own.data(), sizeof value);
    return value;
  }

  RW_KERNEL void store(uint32_t row, const T& value) const {
    std::array<uint32_t, kWords> own;
    std::memcpy(own.data(), &value, sizeof value);
    RW_UNROLL
    for (size_t i = 0; i < kWords; ++i) words[i * rows + row] = own[i];
  }
};

}  // namespace raywright
