#include "device/device.h"

#include "base/error.h"
#include "base/module.h"

namespace raywright {

Device& cuda_device() {
  void* open = nullptr;
  try {
    open = module_function("cuda", "raywright_open_cuda");
  } catch (const Error& error) {
    throw Error(std::string("--device cuda needs the module that ./dev build makes where nvcc is found: ") +
                error.what());
  }
  return *reinterpret_cast<decltype(&raywright_open_cuda)>(open)();
}

}  // namespace raywright
