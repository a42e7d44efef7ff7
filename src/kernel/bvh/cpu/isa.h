// How one source becomes a traversal for each instruction set.
//
// Each traversal_*.cpp includes this header, names its namespace in RW_ISA, and includes the algorithms
// between RW_BEGIN_TARGET and RW_END_TARGET. All that those share with the rest of the program is included
// here, before the target changes: otherwise the linker could hand everyone a copy of some inline function
// that needs AVX-512.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernel/bvh/cpu/traversal.h"
#include "kernel/shapes/shape.h"
#include "kernel/simd/four_lanes.h"
#include "kernel/world.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define RW_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define RW_BEGIN_TARGET(features) \
  RW_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define RW_END_TARGET RW_PRAGMA(clang attribute pop)
#else
#define RW_BEGIN_TARGET(features) RW_PRAGMA(GCC push_options) RW_PRAGMA(GCC target features)
#define RW_END_TARGET RW_PRAGMA(GCC pop_options)
#endif

namespace raywright {

/// For each byte, the numbers of its set bits.
alignas(32) inline constexpr auto kSetBitPositions = [] {
  std::array<Lanes<uint32_t>, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    size_t count = 0;
    for (uint32_t rest = byte; rest != 0; rest &= rest - 1) table[byte][count++] = std::countr_zero(rest);
  }
  return table;
}();

Traversal avx512_traversal();
Traversal avx2_traversal();
Traversal portable_traversal();

}  // namespace raywright
