// The module that drives an NVIDIA GPU: memory, launches, and CUB's selection.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "base/error.h"
#include "device/device.h"
#include "device/stage.h"

// The kernel's larger functions, compiled with the stages that call them.
#include "kernel/medium/medium.cpp"
#include "kernel/medium/tracking.cpp"
#include "kernel/shapes/csg.cpp"
#include "kernel/shapes/curve.cpp"
#include "kernel/shapes/shape.cpp"

namespace raywright {
namespace {

constexpr int kLeastCapability = 75;
constexpr uint32_t kThreadsInBlock = 128;

template <typename Work>
__global__ void run_stage(const __grid_constant__ Work work, uint32_t count) {
  const uint32_t i = blockIdx.x * kThreadsInBlock + threadIdx.x;
  if (i < count) work(i);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // The next launch would report it again.
  cudaGetLastError();
  // The driver makes room for the threads' stacks as it launches a stage.
  if (status == cudaErrorMemoryAllocation)
    throw Error("the GPU has too little free memory; use --device cpu");
  throw Error(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

cudaDeviceProp find_device() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0)
    throw Error("--device cuda needs an NVIDIA GPU and its driver, and no driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw Error("--device cuda needs NVIDIA's driver for CUDA " + version_text(CUDART_VERSION) +
                " or later, and this one is for " + version_text(driver));
  }
  if (status != cudaSuccess)
    throw Error(std::string("--device cuda finds no GPU: ") + cudaGetErrorString(status));
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  if (device.major * 10 + device.minor < kLeastCapability)
    throw Error(std::string("--device cuda needs compute capability 7.5, and the ") + device.name +
                " is older");
  return device;
}

class CudaDevice final : public Device {
 public:
  std::string name() const override { return properties_.name; }

  void* allocate(size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    check(status == cudaErrorMemoryAllocation ? cudaSuccess : status);
    cudaGetLastError();
    return status == cudaSuccess ? memory : nullptr;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

  void copy(void* to, const void* from, size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }

  void run(const DeviceStage& stage, uint32_t count) override {
    if (count == 0) return;
    const uint32_t blocks = (count + kThreadsInBlock - 1) / kThreadsInBlock;
    std::visit([&](const auto& work) { run_stage<<<blocks, kThreadsInBlock>>>(work, count); }, stage.work);
    check(cudaGetLastError());
  }

  uint32_t select(const uint8_t* flags, uint32_t count, uint32_t* numbers) override {
    const auto select_with = [&](void* scratch, size_t& bytes) {
      check(cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<uint32_t>(0), flags, numbers,
                                       selected_, static_cast<int>(count)));
    };
    if (selected_ == nullptr) check(cudaMalloc(&selected_, sizeof *selected_));
    size_t bytes = 0;
    select_with(nullptr, bytes);
    if (bytes > scratch_bytes_) {
      release(std::exchange(scratch_, nullptr));
      scratch_bytes_ = 0;
      check(cudaMalloc(&scratch_, 2 * bytes));
      scratch_bytes_ = 2 * bytes;
    }
    select_with(scratch_, bytes);
    uint32_t selected = 0;
    copy(&selected, selected_, sizeof selected);
    return selected;
  }

 private:
  cudaDeviceProp properties_ = find_device();
  /// CUB's. They are left for the driver to free, as the runtime may be gone before this is.
  uint32_t* selected_ = nullptr;
  void* scratch_ = nullptr;
  size_t scratch_bytes_ = 0;
};

}  // namespace
}  // namespace raywright

raywright::Device* raywright_open_cuda() {
  static raywright::CudaDevice device;
  return &device;
}
