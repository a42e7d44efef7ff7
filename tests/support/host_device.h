// A device that is really the CPU, so that all of the GPU's back end but its launches can be tested anywhere.
#pragma once

#include <map>

#include "device/device.h"

namespace raywright {

/// Its memory starts out as nonsense. Under AddressSanitizer, only stages and its own calls can touch that.
class HostDevice final : public Device {
 public:
  enum class Code : uint8_t {
    kSource,  ///< the stages as the C++ compiler made them
    kPtx,     ///< as nvcc made them, translated by tests/ptx/
  };

  explicit HostDevice(size_t capacity = SIZE_MAX, Code code = Code::kSource)
      : capacity_(capacity), code_(code) {}

  std::string name() const override { return "host"; }
  void* allocate(size_t bytes) override;
  void release(void* memory) noexcept override;
  void copy(void* to, const void* from, size_t bytes) override;
  /// Backwards and on all threads, as a stage must not depend on the order.
  void run(const DeviceStage& stage, uint32_t count) override;
  uint32_t select(const uint8_t* flags, uint32_t count, uint32_t* numbers) override;

  size_t used_bytes() const { return used_; }
  size_t copied_bytes() const { return copied_; }

 private:
  class Access;

  size_t capacity_, used_ = 0, copied_ = 0;
  Code code_;
  std::map<void*, size_t> allocations_;
};

/// As RAYWRIGHT_TEST_DEVICE says: "cuda", "ptx", or by default "host".
Device& test_device();

}  // namespace raywright
