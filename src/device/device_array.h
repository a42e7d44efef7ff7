// An array in a device's memory.
#pragma once

#include <memory>
#include <span>

#include "device/device.h"

namespace raywright {

template <typename T>
class DeviceArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit DeviceArray(Device& device) : memory_(nullptr, {&device}) {}

  /// Not for the host to read.
  T* data() const { return memory_.get(); }
  size_t size() const { return size_; }

  /// The contents are then undefined. It never gives memory back.
  T* resize(size_t size) {
    if (size > capacity_) {
      memory_.reset();
      size_ = capacity_ = 0;
      memory_ = allocate(size);
      capacity_ = size;
    }
    size_ = size;
    return data();
  }

  T* assign(std::span<const T> values) {
    copy(resize(values.size()), values.data(), values.size());
    return data();
  }

  T* append(std::span<const T> values) {
    if (size_ + values.size() > capacity_) {
      const size_t capacity = size_ + size_ / 2 + values.size();
      Memory larger = allocate(capacity);
      copy(larger.get(), data(), size_);
      memory_ = std::move(larger);
      capacity_ = capacity;
    }
    copy(data() + size_, values.data(), values.size());
    size_ += values.size();
    return data();
  }

  void zero() { device().zero(data(), size_ * sizeof(T)); }

  /// The first few, or all.
  void fetch(std::span<T> values) const { copy(values.data(), data(), values.size()); }

 private:
  struct Release {
    Device* device;

    void operator()(T* memory) const { device->release(memory); }
  };
  using Memory = std::unique_ptr<T, Release>;

  Device& device() const { return *memory_.get_deleter().device; }

  Memory allocate(size_t count) const {
    Memory memory(static_cast<T*>(device().allocate(count * sizeof(T))), {&device()});
    if (!memory) throw OutOfDeviceMemory(device(), "the next step", count * sizeof(T), device().free_bytes());
    return memory;
  }

  void copy(T* to, const T* from, size_t count) const {
    if (count > 0) device().copy(to, from, count * sizeof(T));
  }

  Memory memory_;
  size_t size_ = 0, capacity_ = 0;
};

}  // namespace raywright
