// Rays that wait on a device, each with what it carries.
#pragma once

#include "kernel/ray.h"

namespace raywright {

/// Each thread has places of its own, and flags those that it fills. The device then lists their numbers. So
/// there are no atomic operations, and every sum is taken in a fixed order.
template <typename T>
struct Queue {
  T* items;
  Ray* rays;
  uint8_t* flags;
  uint32_t* numbers;

  RW_KERNEL void put(uint32_t place, const T& item, const Ray& ray) const {
    items[place] = item;
    rays[place] = ray;
    flags[place] = 1;
  }
};

}  // namespace raywright
