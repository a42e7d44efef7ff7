// Compiled once for each instruction set, by raywright_compile_for_each_isa.
#include "kernel/simd/simd.h"
#include "render/simd/kernels_for.h"

RW_DEFINE_FOR_ISA(raywright::CpuKernels, raywright_kernels,
                  raywright::kernels_for<raywright::RW_ISA::Floats>(RW_ISA_NAME))
