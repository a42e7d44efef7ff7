// The module that drives an NVIDIA GPU, with the kernels that serve any scene.
#include "base/error.h"
#include "device/cuda/launch.h"
#include "device/device.h"

// The kernel's larger functions, compiled with the stages that call them.
#include "kernel/medium/medium.cpp"
#include "kernel/medium/tracking.cpp"
#include "kernel/shapes/csg.cpp"
#include "kernel/shapes/curve.cpp"
#include "kernel/shapes/shape.cpp"

namespace raywright {
namespace {

constexpr int kLeastCapability = 75;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // The next launch would report it again.
  cudaGetLastError();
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

  size_t free_bytes() const override {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  uint32_t threads() const override {
    return properties_.multiProcessorCount * properties_.maxThreadsPerMultiProcessor;
  }

  size_t stack_bytes() const override {
    cudaFuncAttributes largest{};
    check(cudaFuncGetAttributes(&largest, run_stage<ShadeStage<PathTracing>>));
    return largest.localSizeBytes * threads();
  }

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

  void zero(void* memory, size_t bytes) override { check(cudaMemsetAsync(memory, 0, bytes)); }

  void run(const DeviceStage& stage, uint32_t count) override {
    if (count == 0) return;
    launch<false>(stage, count, properties_.multiProcessorCount);
    launch_plain(stage, count, properties_.multiProcessorCount);
    check(cudaGetLastError());
  }

 private:
  cudaDeviceProp properties_ = find_device();
};

}  // namespace
}  // namespace raywright

raywright::Device* raywright_open_cuda() {
  static raywright::CudaDevice device;
  return &device;
}
