// Compiled once for each instruction set, by raywright_compile_for_each_isa.
#include "kernel/bvh/cpu/routines.h"
#include "kernel/simd/instruction_sets.h"

RW_DEFINE_FOR_ISA(raywright::Traversal, raywright_traversal, raywright::RW_ISA::traversal(RW_ISA_NAME))
