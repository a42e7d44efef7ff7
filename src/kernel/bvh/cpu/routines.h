// All the traversal routines, for the instruction set that RW_ISA names.
#pragma once

#include "kernel/bvh/cpu/closest.h"
#include "kernel/bvh/cpu/packet.h"

namespace raywright::RW_ISA {

inline Traversal traversal(std::string_view name) {
  return {name, BatchTracer<false>::trace, trace_packets, BatchTracer<true>::trace, find_closest};
}

}  // namespace raywright::RW_ISA
