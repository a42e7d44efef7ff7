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
const std::string& type_name() {
  static const std::string kName =
      std::unique_ptr<char, void (*)(void*)>(
          abi::__cxa_demangle(typeid(Work).name(), nullptr, nullptr, nullptr), std::free)
          .get();
  return kName;
}

template <typename Work>
ptx::Stage translated_stage() {
  void* const find =
      module_function("ptx", kIsPlain<Work> ? "raywright_plain_stage" : "raywright_device_stage");
  return reinterpret_cast<decltype(&raywright_device_stage)>(find)(type_name<Work>().c_str());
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
  ++copies_;
}

void HostDevice::zero(void* memory, size_t bytes) {
  const Access access(*this);
  std::memset(memory, 0, bytes);
}

void HostDevice::run(const DeviceStage& stage, uint32_t count) {
  const Access access(*this);
  const auto run_all = [&]<typename Work>(const Work& work) {
    ++runs_[type_name<Work>()];
    const ptx::Stage translated = code_ == Code::kPtx ? translated_stage<Work>() : nullptr;
    if constexpr (std::is_base_of_v<WarpStage, Work>) {
      std::vector<SimulatedWarp> warps(thread_count());
      parallel_for(warps.size(), 1, [&](size_t i) {
        code_ == Code::kPtx ? translated(&work, count, i * kWarpLanes) : work(warps[i]);
      });
      for (const SimulatedWarp& warp : warps) lane_use_ += warp.use;
    } else {
      parallel_for(count, 256, [&](size_t i) {
        const auto thread = static_cast<uint32_t>(count - 1 - i);
        code_ == Code::kPtx ? translated(&work, count, thread) : work(thread);
      });
    }
  };
  std::visit(run_all, stage.work);
}

Device& test_device() {
  const char* const variable = std::getenv("RAYWRIGHT_TEST_DEVICE");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view name = variable != nullptr ? variable : "host";
  static HostDevice host(SIZE_MAX, name == "ptx" ? HostDevice::Code::kPtx : HostDevice::Code::kSource);
  return name == "cuda" ? cuda_device() : host;
}

}  // namespace raywright
