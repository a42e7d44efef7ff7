#include "kernel/bvh/cpu/traversal.h"

// This file also holds the version for a processor that has none of the instruction sets.
#define RW_ISA portable

#include "kernel/bvh/cpu/routines.h"
#include "kernel/simd/instruction_sets.h"

RW_DECLARE_FOR_EACH_ISA(raywright::Traversal, raywright_traversal)

namespace raywright {

std::vector<Traversal> supported_traversals() {
  std::vector<Traversal> supported = RW_GATHER_FROM_EACH_ISA(Traversal, raywright_traversal);
  supported.push_back(portable::traversal("portable"));
  return supported;
}

const Traversal& best_traversal() {
  static const Traversal kBest = supported_traversals().front();
  return kBest;
}

}  // namespace raywright
