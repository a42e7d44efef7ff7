#include "support/host_device.h"

#include <cxxabi.h>

#include <cstring>

#include "base/module.h"
#include "base/parallel.h"
#include "device/stage.h"
#include "ptx/machine.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace raywright {
namespace {

constexpr std::align_val_t kDeviceAlignment{256};

void set_reachable([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes,
                   [[maybe_unused]] bool reachable) {
#ifdef __SANITIZE_ADDRESS__
  (reachable ? __asan_unpoison_memory_region : __asan_poison_memory_region)(memory, bytes);
#endif
}

template <typename Work>
ptx::Stage translated_stage() {
  const std::unique_ptr<char, void (*)(void*)> type(
      abi::__cxa_demangle(typeid(Work).name(), nullptr, nullptr, nullptr), std::free);
  return reinterpret_cast<decltype(&raywright_ptx_stage)>(module_function("ptx", "raywright_ptx_stage"))(
      type.get());
}

}  // namespace

class HostDevice::Access {
 public:
  explicit Access(const HostDevice& device) : device_(device) { set_all(true); }
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access() { set_all(false); }

 private:
  void set_all(bool reachable) const {
    for (const auto& [memory, bytes] : device_.allocations_) set_reachable(memory, bytes, reachable);
  }

  const HostDevice& device_;
};

void* HostDevice::allocate(size_t bytes) {
  if (bytes > capacity_ - used_) return nullptr;
  void* const memory = std::memset(operator new(bytes, kDeviceAlignment), 0xfe, bytes);
  used_ += allocations_[memory] = bytes;
  set_reachable(memory, bytes, false);
  return memory;
}

void HostDevice::release(void* memory) noexcept {
  used_ -= allocations_.extract(memory).mapped();
  operator delete(memory, kDeviceAlignment);
}

void HostDevice::copy(void* to, const void* from, size_t bytes) {
  const Access access(*this);
  std::memcpy(to, from, bytes);
  copied_ += bytes;
}

void HostDevice::run(const DeviceStage& stage, uint32_t count) {
  const Access access(*this);
  const auto run_all = [&]<typename Work>(const Work& work) {
    const ptx::Stage translated = code_ == Code::kPtx ? translated_stage<Work>() : nullptr;
    parallel_for(count, 256, [&](size_t i) {
      const auto thread = static_cast<uint32_t>(count - 1 - i);
      code_ == Code::kPtx ? translated(&work, count, thread) : work(thread);
    });
  };
  std::visit(run_all, stage.work);
}

uint32_t HostDevice::select(const uint8_t* flags, uint32_t count, uint32_t* numbers) {
  const Access access(*this);
  uint32_t selected = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (flags[i] != 0) numbers[selected++] = i;
  }
  return selected;
}

Device& test_device() {
  const char* const variable = std::getenv("RAYWRIGHT_TEST_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view name = variable != nullptr ? variable : "host";
  static HostDevice host(SIZE_MAX, name == "ptx" ? HostDevice::Code::kPtx : HostDevice::Code::kSource);
  return name == "cuda" ? cuda_device() : host;
}

}  // namespace raywright
