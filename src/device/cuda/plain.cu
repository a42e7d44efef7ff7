// The plain kernels. None of the kernel's larger functions is here, so one that called them would not link.
#define RW_PLAIN
#include "device/cuda/launch.h"

void raywright::launch_plain(const DeviceStage& stage, uint32_t count, int multiprocessors) {
  launch<true>(stage, count, multiprocessors);
}
