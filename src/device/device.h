// What the back end asks of a GPU. All else runs, and is tested, without one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/error.h"

namespace raywright {

struct DeviceStage;

/// Its work is done in the order of the calls. Any of them may throw an Error.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual size_t free_bytes() const = 0;
  /// How many it can hold at once.
  virtual uint32_t threads() const = 0;
  /// What it takes for their stacks, once it runs a stage that is not plain.
  virtual size_t stack_bytes() const = 0;

  /// Memory that only stages and the calls below may touch, aligned to 256 bytes. Null if too little is left.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// Either may be the host's.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void zero(void* memory, size_t bytes) = 0;

  /// Calls the stage for each number below `count`, in any order or all at once. For a WarpStage that is the
  /// most rays that there can be. It need not wait for the stage to end.
  virtual void run(const DeviceStage& stage, uint32_t count) = 0;
};

struct OutOfDeviceMemory : Error {
  OutOfDeviceMemory(const Device& device, const std::string& what, size_t needed, size_t free)
      : Error(what + " needs " + std::to_string((needed + (1 << 20) - 1) >> 20) +
              " MiB of GPU memory, and the " + device.name() + " has " + std::to_string(free >> 20) +
              " MiB free; use --device cpu") {}
};

/// The first NVIDIA GPU. Throws with the reason if there is none that can be used.
Device& cuda_device();

}  // namespace raywright

/// The module's entry point. The device lasts as long as the process.
extern "C" [[gnu::visibility("default")]] raywright::Device* raywright_open_cuda();
