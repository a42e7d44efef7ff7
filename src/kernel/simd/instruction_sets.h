// Choosing at run time among the versions of a source that was compiled for each instruction set. Each
// version is reached through one function, which gives a table of its others. cmake/simd.cmake hides all
// else.
#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

namespace raywright {

#ifdef __x86_64__
inline bool has_sse4() {
  return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
}

inline bool has_avx2() {
  return has_sse4() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#endif

/// The table of each version that is supported.
template <typename Table>
std::vector<Table> tables_of(std::initializer_list<std::pair<bool, void (*)(Table&)>> versions) {
  std::vector<Table> tables;
  for (const auto& [is_supported, fill] : versions) {
    if (is_supported) fill(tables.emplace_back());
  }
  return tables;
}

}  // namespace raywright

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and names
#define RW_JOIN_NOW(name, isa) name##_##isa
#define RW_JOIN(name, isa) RW_JOIN_NOW(name, isa)
#define RW_DEFINE_FOR_ISA(Table, name, ...)              \
  extern "C" void RW_JOIN(name, RW_ISA)(Table & table) { \
    table = __VA_ARGS__;                                 \
  }

#if defined(__x86_64__)
#define RW_DECLARE_FOR_EACH_ISA(Table, name) \
  extern "C" void name##_avx512(Table&), name##_avx2(Table&), name##_sse4(Table&);
#define RW_GATHER_FROM_EACH_ISA(Table, name) \
  tables_of<Table>({{has_avx512(), name##_avx512}, {has_avx2(), name##_avx2}, {has_sse4(), name##_sse4}})
#elif defined(__aarch64__)
#define RW_DECLARE_FOR_EACH_ISA(Table, name) extern "C" void name##_neon(Table&);
#define RW_GATHER_FROM_EACH_ISA(Table, name) tables_of<Table>({{true, name##_neon}})
#else
#define RW_DECLARE_FOR_EACH_ISA(Table, name)
#define RW_GATHER_FROM_EACH_ISA(Table, name) tables_of<Table>({})
#endif
// NOLINTEND(bugprone-macro-parentheses)
