// Finding out how much of a device's memory some work needs.
#pragma once

#include <algorithm>
#include <map>

#include "device/device.h"

namespace raywright {

/// It has no memory and does nothing, but keeps count.
class DryRun final : public Device {
 public:
  explicit DryRun(const Device& real) : real_(real) {}

  std::string name() const override { return "dry run"; }
  size_t free_bytes() const override { return SIZE_MAX; }
  uint32_t threads() const override { return real_.threads(); }
  size_t stack_bytes() const override { return real_.stack_bytes(); }

  void* allocate(size_t bytes) override {
    most_bytes_ = std::max(most_bytes_, used_bytes_ += bytes);
    void* const address = reinterpret_cast<void*>(next_address_);  // NOLINT(performance-no-int-to-ptr)
    next_address_ += (bytes / kAlignment + 1) * kAlignment;
    sizes_[address] = bytes;
    return address;
  }
  void release(void* memory) noexcept override { used_bytes_ -= sizes_.extract(memory).mapped(); }
  void copy(void* /*to*/, const void* /*from*/, size_t /*bytes*/) override {}
  void zero(void* /*memory*/, size_t /*bytes*/) override {}
  void run(const DeviceStage& /*stage*/, uint32_t /*count*/) override {}

  size_t most_bytes() const { return most_bytes_; }

 private:
  static constexpr uintptr_t kAlignment = 256;

  const Device& real_;
  std::map<void*, size_t> sizes_;
  size_t used_bytes_ = 0, most_bytes_ = 0;
  uintptr_t next_address_ = kAlignment;
};

}  // namespace raywright
