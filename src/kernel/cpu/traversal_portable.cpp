#include "kernel/cpu/isa.h"

#define RW_ISA portable
#include "kernel/cpu/lanes_portable.h"

#include "kernel/cpu/batch.h"
#include "kernel/cpu/packet.h"

namespace raywright {

Traversal portable_traversal() {
  return {"portable", portable::BatchTracer<false>::trace, portable::trace_packets,
          portable::BatchTracer<true>::trace};
}

}  // namespace raywright
