// Constructive solid geometry, as a postfix program over its operands' spans.
#pragma once

#include <span>

#include "kernel/shapes/shape.h"
#include "kernel/shapes/solid_spans.h"

namespace raywright {

struct CsgOperand {
  /// Placed in the program's space. For a mesh, its primitive does not count.
  PlacedShape shape;
  NodeRef mesh = NodeRef::none();
  uint32_t part = 0;
};

struct CsgStep {
  enum Op : uint8_t {
    kOperand,       ///< pushes the spans of operand `index`
    kSkipIfMissed,  ///< if the line misses `box`, pushes nothingness and goes on at step `index`
    kSkipIfEmpty,   ///< if the top is nothingness, goes on at step `index`
    kUnite,
    kIntersect,
    kSubtract,      ///< the top from the one below
    kSubtractFrom,  ///< the one below from the top
  };

  Op op;
  uint32_t index = 0;
  Bounds3f box{};
};

struct CsgProgram {
  /// The operand that needs more of the stack goes first (Sethi and Ullman 1970), so this is enough for
  /// 2^(kStackSize - 1) operands, however deeply they nest.
  static constexpr size_t kStackSize = 27;

  std::span<const CsgStep> steps;
  std::span<const CsgOperand> operands;
};

RW_KERNEL_CALL void find_csg_crossings(const Geometry& geometry, const CsgProgram& program, const Line& line,
                                       CrossingList& list);

/// Whether the line's origin is in the solid.
bool starts_in_csg(const Geometry& geometry, const CsgProgram& program, const Line& line);

}  // namespace raywright
