// All that a source needs to use the kernel's templates with a wide number type, RW_ISA::Floats. It must come
// before them, in a file that raywright_compile_for_each_isa compiles.
#pragma once

#include "kernel/simd/functions.h"
#include "kernel/simd/instruction_sets.h"
#include "kernel/simd/structs.h"
