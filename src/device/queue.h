// Lists that the threads of a stage add to, and whose counts stay on the device.
#pragma once

#include <atomic>

#include "math/bits.h"

namespace raywright {

/// Adds 1 to the counter, and returns what it was. The lanes of a warp that ask together add once.
RW_KERNEL uint32_t take_number(uint32_t& counter) {
#ifdef __CUDA_ARCH__
  const uint32_t together = __match_any_sync(__activemask(), reinterpret_cast<uint64_t>(&counter));
  const uint32_t lane = threadIdx.x % 32, leader = highest_bit(together);
  const uint32_t first = lane == leader ? atomicAdd(&counter, count_bits(together)) : 0;
  return __shfl_sync(together, first, leader) + count_bits(together & ((1U << lane) - 1));
#else
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed);
#endif
}

/// The order of its items differs from run to run, so no result may depend on that.
template <typename T = uint32_t>
struct Queue {
  T* items = nullptr;
  uint32_t* count = nullptr;

  RW_KERNEL void push(const T& item) const { items[take_number(*count)] = item; }
};

}  // namespace raywright
