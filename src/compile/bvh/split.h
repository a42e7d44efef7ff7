// Dividing a group of primitives in two.
#pragma once

#include <array>
#include <span>

#include "compile/bvh/primitive.h"

namespace raywright {

/// A run of primitives, and their totals.
struct PrimitiveGroup {
  std::span<BvhPrimitive> primitives;
  Box4 box = Box4::empty();
  Box4 keys = Box4::empty();
  uint32_t weight = 0;
};

PrimitiveGroup group_of(std::span<BvhPrimitive> primitives);
std::array<PrimitiveGroup, 2> halves_of(std::span<BvhPrimitive> primitives, size_t middle);

// Both splits reorder a group of two or more, and leave neither half empty.

/// By the surface area heuristic, over bins (Wald 2007, "On fast construction of SAH-based bounding volume
/// hierarchies").
std::array<PrimitiveGroup, 2> split_by_area(const PrimitiveGroup& group);

std::array<PrimitiveGroup, 2> split_at_median(const PrimitiveGroup& group);

}  // namespace raywright
