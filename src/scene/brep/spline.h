// Rational B-splines (Piegl and Tiller 1997, "The NURBS book").
#pragma once

#include <array>
#include <span>

#include "math/vector.h"

namespace raywright::brep {

inline constexpr int kMaxDegree = 32;

/// In homogeneous coordinates.
struct Control {
  Vec3d weighted;
  double weight = 0;

  RW_KERNEL Vec3d point() const { return weighted * (1 / weight); }
  RW_KERNEL void add(const Control& other, double share) {
    weighted += other.weighted * share;
    weight += other.weight * share;
  }
  /// The derivative of point(), given this one's.
  RW_KERNEL Vec3d slope(const Control& change) const {
    return (change.weighted - point() * change.weight) * (1 / weight);
  }
};

/// The basis functions of one parameter.
struct Basis {
  int degree = 1;
  /// `degree` + 1 more than there are controls. They never decrease, and first() is less than last().
  std::span<const double> knots;
  /// Whether a parameter past one end comes in at the other.
  bool wraps = false;

  /// The `degree` + 1 functions that are not zero somewhere, from that of the control `first`.
  struct Functions {
    size_t first;
    std::array<double, kMaxDegree + 1> values, slopes;
  };

  RW_KERNEL size_t count() const { return knots.size() - degree - 1; }
  RW_KERNEL double first() const { return knots[degree]; }
  RW_KERNEL double last() const { return knots[count()]; }

  /// The last knot that is not past `t`, of those that begin a span.
  RW_KERNEL size_t span_of(double t) const {
    t = max(t, first());
    size_t low = degree;
    for (size_t left = count() - low; left > 1; left -= left / 2)
      low += knots[low + left / 2] <= t ? left / 2 : 0;
    // The last spans may be empty.
    while (!(knots[low] < last())) --low;
    return low;
  }

  /// Past the ends, the nearest span goes on.
  RW_KERNEL void evaluate(double t, Functions& functions) const {
    if (wraps && (t < first() || t > last()))
      t -= (last() - first()) * floor((t - first()) / (last() - first()));
    const size_t span = span_of(t);
    functions.first = span - degree;
    with_degree([&](auto own_degree) { recur(own_degree, &knots[span + 1], t, functions); });
  }

  /// Calls `work(degree)`, with a constant for the commonest, so that their loops are unrolled.
  template <typename Work>
  RW_KERNEL void with_degree(const Work& work) const {
    if (degree == 3) return work(std::integral_constant<int, 3>());
    if (degree == 1) return work(std::integral_constant<int, 1>());
    work(degree);
  }

  /// Cox and de Boor's recurrence. `next` is the knot that ends the span.
  template <typename Degree>
  RW_KERNEL static void recur(Degree degree, const double* next, double t, Functions& functions) {
    functions.values[0] = 1;
    for (int level = 1; level <= degree; ++level) {
      double carried = 0, share_before = 0;
      for (int i = 0; i < level; ++i) {
        // No division waits for the level before.
        const double from = next[i - level], to = next[i], share = functions.values[i] * (1 / (to - from));
        functions.values[i] = carried + (to - t) * share;
        functions.slopes[i] = level * (share_before - share);
        carried = (t - from) * share;
        share_before = share;
      }
      functions.values[level] = carried;
      functions.slopes[level] = level * share_before;
    }
  }

  /// The parameter at which a control counts most: its Greville abscissa.
  double place_of(size_t control) const {
    double sum = 0;
    for (const double knot : knots.subspan(control + 1, degree)) sum += knot;
    return std::clamp(sum / degree, first(), last());
  }
};

}  // namespace raywright::brep
