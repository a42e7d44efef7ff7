#include "kernel/bvh/cpu/isa.h"

#define RW_ISA portable
#include "kernel/bvh/cpu/lanes_portable.h"

#include "kernel/bvh/cpu/batch.h"
#include "kernel/bvh/cpu/packet.h"

namespace raywright {

Traversal portable_traversal() {
  return {"portable", portable::BatchTracer<false>::trace, portable::trace_packets,
          portable::BatchTracer<true>::trace};
}

}  // namespace raywright
