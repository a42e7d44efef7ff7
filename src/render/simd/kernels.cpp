#include "render/simd/kernels.h"

#include "kernel/simd/instruction_sets.h"
#include "render/simd/kernels_for.h"

RW_DECLARE_FOR_EACH_ISA(raywright::CpuKernels, raywright_kernels)

namespace raywright {

std::vector<CpuKernels> supported_kernels() {
  std::vector<CpuKernels> supported = RW_GATHER_FROM_EACH_ISA(CpuKernels, raywright_kernels);
  supported.push_back(kernels_for<float>("scalar"));
  return supported;
}

const CpuKernels& best_kernels() {
  static const CpuKernels kBest = supported_kernels().front();
  return kBest;
}

}  // namespace raywright
