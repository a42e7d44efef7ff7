#include "kernel/bvh/cpu/isa.h"

#ifdef __x86_64__

#define RW_ISA avx2
RW_BEGIN_TARGET("avx2,fma,bmi,bmi2,popcnt")
#include "kernel/bvh/cpu/lanes_avx2.h"

#include "kernel/bvh/cpu/batch.h"
#include "kernel/bvh/cpu/packet.h"
RW_END_TARGET

namespace raywright {

Traversal avx2_traversal() {
  return {"AVX2", avx2::BatchTracer<false>::trace, avx2::trace_packets, avx2::BatchTracer<true>::trace};
}

}  // namespace raywright

#endif
