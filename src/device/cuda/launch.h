// Stages as CUDA's kernels.
#pragma once

#include "device/stage.h"

namespace raywright {

inline constexpr uint32_t kThreadsInBlock = 128;

/// Each thread holds one of its lanes.
struct CudaWarp {
  static constexpr size_t kLanesHere = 1;

  template <typename Holds>
  __device__ static int count(const Holds& holds) {
    return __popc(__ballot_sync(~0U, holds(0)));
  }

  template <typename Holds, typename Work>
  __device__ static void take(WarpStep /*step*/, const Holds& holds, const Work& work) {
    if (holds(0)) work(0);
  }
};

template <typename Work>
__global__ void run_stage(const __grid_constant__ Work work, uint32_t count) {
  if constexpr (std::is_base_of_v<WarpStage, Work>) {
    CudaWarp warp;
    work(warp);
  } else if (const uint32_t i = blockIdx.x * kThreadsInBlock + threadIdx.x; i < count) {
    work(i);
  }
}

/// Does nothing unless the stage is one of those that this file compiles. CUDA keeps the error, if there is
/// one.
template <bool kPlain>
void launch(const DeviceStage& stage, uint32_t count, int multiprocessors) {
  const auto launch_work = [&]<typename Work>(const Work& work) {
    if constexpr (kIsPlain<Work> == kPlain) {
      uint32_t blocks = (count + kThreadsInBlock - 1) / kThreadsInBlock;
      if constexpr (std::is_base_of_v<WarpStage, Work>) {
        // More than fit at once would find the queue empty.
        int on_each = 1;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, run_stage<Work>, kThreadsInBlock, 0);
        blocks = std::min<uint32_t>(blocks, on_each * multiprocessors);
      }
      run_stage<<<blocks, kThreadsInBlock>>>(work, count);
    }
  };
  std::visit(launch_work, stage.work);
}

/// In plain.cu.
void launch_plain(const DeviceStage& stage, uint32_t count, int multiprocessors);

}  // namespace raywright
