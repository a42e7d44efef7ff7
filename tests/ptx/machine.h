// What the code that translate.py writes stands on.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cfenv>
#include <cmath>
#include <coroutine>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <stdexcept>
#include <tuple>

namespace raywright::ptx {

/// Runs one thread; or, if the stage votes, the warp that starts with it.
using Stage = void (*)(const void* work, uint32_t count, uint32_t thread);

inline thread_local uint32_t thread_number = 0;

template <auto kEntry>
void as_stage(const void* work, uint32_t count, uint32_t thread) {
  thread_number = thread;
  kEntry(nullptr, work, &count);
}

/// A thread that waits at each vote for the rest of its warp.
struct Lane {
  // The language fixes these names.
  struct promise_type {  // NOLINT(readability-identifier-naming)
    /// Which vote of the code it waits at, and how it voted.
    int site = 0;
    bool holds = false;

    static constexpr std::align_val_t kAlignment{64};
    static void* operator new(size_t bytes) { return ::operator new(bytes, kAlignment); }
    static void operator delete(void* frame) { ::operator delete(frame, kAlignment); }

    Lane get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(std::pair<int, bool> vote) {
      std::tie(site, holds) = vote;
      return {};
    }
    void return_void() { site = -1; }
    static void unhandled_exception() { throw; }
  };

  std::coroutine_handle<promise_type> handle;
};

/// The last vote's result.
inline thread_local uint32_t ballot = 0;

template <auto kEntry>
void as_warp_stage(const void* work, uint32_t count, uint32_t first_thread) {
  std::array<Lane, 32> lanes;
  for (Lane& lane : lanes) lane = kEntry(nullptr, work, &count);
  while (!lanes[0].handle.done()) {
    uint32_t votes = 0;
    for (uint32_t i = 0; i < lanes.size(); ++i) {
      thread_number = first_thread + i;
      lanes[i].handle.resume();
      if (lanes[i].handle.promise().site != lanes[0].handle.promise().site)
        throw std::runtime_error("a GPU might hang, as the lanes of a warp have come to different votes");
      votes |= static_cast<uint32_t>(lanes[i].handle.promise().holds) << i;
    }
    ballot = votes;
  }
  for (const Lane& lane : lanes) lane.handle.destroy();
}

/// Between votes each lane runs alone, as it may on a GPU.
inline uint32_t own_lane() {
  return 1U << thread_number % 32;
}

inline uint32_t among(uint32_t lanes, uint32_t value) {
  if (lanes != own_lane()) throw std::runtime_error("a GPU might hang, waiting for lanes that are elsewhere");
  return value;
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

/// The module's entry points, one for each of the CUDA module's files. `type` is a stage's, in full.
extern "C" [[gnu::visibility("default")]] raywright::ptx::Stage raywright_device_stage(const char* type);
extern "C" [[gnu::visibility("default")]] raywright::ptx::Stage raywright_plain_stage(const char* type);
