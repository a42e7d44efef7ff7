// Where a line is inside a solid, and Boolean operations on that.
#pragma once

#include <array>

#include "kernel/shapes/crossing.h"

namespace raywright {

/// The line from some start up to `horizon`. Room is fixed, so a line with many crossings takes several goes.
struct SolidSpans {
  static constexpr size_t kRoom = 16;

  bool starts_inside;
  size_t count;
  double horizon;
  /// Each takes the line in or out, by turns.
  std::array<Crossing, kRoom> crossings;

  RW_KERNEL void clear() {
    starts_inside = false;
    count = 0;
    horizon = kInfinityOf<double>;
  }

  RW_KERNEL bool empty() const { return !starts_inside && count == 0 && horizon == kInfinityOf<double>; }

  /// Two crossings at the same place cancel: a face that is flush with another leaves no skin and no gap.
  /// Returns false once there is no more room.
  RW_KERNEL bool append(const Crossing& crossing) {
    if (count > 0 && crossing.t - crossings[count - 1].t <= crossing.slack + crossings[count - 1].slack) {
      --count;
    } else if (count < kRoom) {
      crossings[count++] = crossing;
    } else {
      horizon = (crossings[count - 1].t + crossing.t) / 2;
      return false;
    }
    return true;
  }
};

/// `inside(in_a, in_b)` is the operation (Roth 1982, "Ray casting for modeling solids").
template <typename Inside>
RW_KERNEL void combine(const SolidSpans& a, const SolidSpans& b, const Inside& inside, SolidSpans& result) {
  bool in_a = a.starts_inside;
  bool in_b = b.starts_inside;
  bool in_result = inside(in_a, in_b);
  result.starts_inside = in_result;
  result.count = 0;
  result.horizon = std::min(a.horizon, b.horizon);
  for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
    const bool from_a = j == b.count || (i < a.count && a.crossings[i].t <= b.crossings[j].t);
    const Crossing& crossing = from_a ? a.crossings[i++] : b.crossings[j++];
    if (crossing.t > result.horizon) return;
    (from_a ? in_a : in_b) ^= true;
    if (inside(in_a, in_b) == in_result) continue;
    in_result = !in_result;
    if (!result.append(crossing)) return;
  }
}

}  // namespace raywright
