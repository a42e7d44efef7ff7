#include "kernel/bvh/cpu/isa.h"

#ifdef __x86_64__

#define RW_ISA avx512
RW_BEGIN_TARGET("avx512f,avx512vl,avx512dq,avx512bw,avx2,fma,bmi,bmi2,popcnt")
#include "kernel/bvh/cpu/lanes_avx512.h"

#include "kernel/bvh/cpu/batch.h"
#include "kernel/bvh/cpu/packet.h"
RW_END_TARGET

namespace raywright {

Traversal avx512_traversal() {
  return {"AVX-512", avx512::BatchTracer<false>::trace, avx512::trace_packets,
          avx512::BatchTracer<true>::trace};
}

}  // namespace raywright

#endif
