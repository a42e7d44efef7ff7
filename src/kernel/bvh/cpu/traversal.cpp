#include "kernel/bvh/cpu/traversal.h"

#include "kernel/bvh/cpu/isa.h"
#include "kernel/simd/instruction_sets.h"

namespace raywright {

std::vector<Traversal> supported_traversals() {
  std::vector<Traversal> supported;
#ifdef __x86_64__
  if (has_avx512()) supported.push_back(avx512_traversal());
  if (has_avx2()) supported.push_back(avx2_traversal());
#endif
  supported.push_back(portable_traversal());
  return supported;
}

const Traversal& best_traversal() {
  static const Traversal kBest = supported_traversals().front();
  return kBest;
}

}  // namespace raywright
