// Compiled once for each instruction set, by raywright_compile_for_each_isa.
#include "support/bsdf_probe.h"
#include "kernel/simd/simd.h"

RW_DEFINE_FOR_ISA(raywright::WidthProbes, raywright_probes,
                  raywright::probes_for<raywright::RW_ISA::Floats>(RW_ISA_NAME))
