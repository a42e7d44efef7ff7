// A device that is really the CPU, so that all of the GPU's back end but its launches can be tested anywhere.
#pragma once

#include <map>

#include "device/device.h"
#include "support/simulated_warp.h"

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
  size_t free_bytes() const override { return capacity_ - used_; }
  /// As the smallest GPUs.
  uint32_t threads() const override { return 1 << 14; }
  size_t stack_bytes() const override { return size_t{threads()} << 10; }
  void* allocate(size_t bytes) override;
  void release(void* memory) noexcept override;
  void copy(void* to, const void* from, size_t bytes) override;
  void zero(void* memory, size_t bytes) override;
  /// Backwards and on all threads, as a stage must not depend on the order.
  void run(const DeviceStage& stage, uint32_t count) override;

  size_t used_bytes() const { return used_; }
  size_t copied_bytes() const { return copied_; }
  size_t copies() const { return copies_; }
  /// Of all stages as the C++ compiler made them, since the last call.
  LaneUse take_lane_use() { return std::exchange(lane_use_, {}); }
  /// How often each kind of stage has run, by the name of its type.
  const std::map<std::string, size_t>& runs() const { return runs_; }

 private:
  class Access;

  size_t capacity_, used_ = 0, copied_ = 0, copies_ = 0;
  Code code_;
  std::map<void*, size_t> allocations_;
  std::map<std::string, size_t> runs_;
  LaneUse lane_use_;
};

/// As RAYWRIGHT_TEST_DEVICE says: "cuda", "ptx", or by default "host".
Device& test_device();

}  // namespace raywright
