#include "kernel/cpu/traversal.h"

#include "kernel/cpu/isa.h"

namespace raywright {

std::vector<Traversal> supported_traversals() {
  std::vector<Traversal> supported;
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx2 && avx512) supported.push_back(avx512_traversal());
  if (avx2) supported.push_back(avx2_traversal());
#endif
  supported.push_back(portable_traversal());
  return supported;
}

const Traversal& best_traversal() {
  static const Traversal kBest = supported_traversals().front();
  return kBest;
}

}  // namespace raywright
