// What the code that translate.py writes stands on.
#pragma once

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace raywright::ptx {

/// Runs one thread.
using Stage = void (*)(const void* work, uint32_t count, uint32_t thread);

inline thread_local uint32_t thread_number = 0;

template <auto kEntry>
void as_stage(const void* work, uint32_t count, uint32_t thread) {
  thread_number = thread;
  kEntry(nullptr, work, &count);
}

inline uint64_t aligned(uint64_t address, uint64_t bytes) {
  if (address % bytes != 0) throw std::runtime_error("a GPU would fault at this misaligned access");
  return address;
}

template <typename Whole>
Whole saturated(double value) {
  using Limits = std::numeric_limits<Whole>;
  if (std::isnan(value)) return 0;
  return value >= Limits::max()   ? Limits::max()
         : value <= Limits::min() ? Limits::min()
                                  : static_cast<Whole>(value);
}

inline uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
  return result;
}

inline uint64_t inserted(uint64_t field, uint64_t into, uint64_t start, uint64_t length) {
  const uint64_t mask = ((uint64_t{1} << length) - 1) << start;
  return (into & ~mask) | (field << start & mask);
}

/// Each of the four selectors picks one of the eight bytes, or that byte's sign.
inline uint32_t permuted(uint32_t low, uint32_t high, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const uint32_t byte = (uint64_t{high} << 32 | low) >> 8 * (selectors & 7) & 0xff;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

template <typename Wide>
Wide carrying(Wide sum, int width, bool& carry) {
  carry = (sum >> width & 1) != 0;
  return sum;
}

}  // namespace raywright::ptx

/// The module's entry point. `type` is a stage's, in full.
extern "C" [[gnu::visibility("default")]] raywright::ptx::Stage raywright_ptx_stage(const char* type);
