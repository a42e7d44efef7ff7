// Finding roots.
#pragma once

#include "math/formula.h"

namespace raywright {

/// Where a function changes between positive and not, given two places on either side of that. `f` returns a
/// Dual<T>. Newton's method does the work, and bisection steps in whenever that leaves the bracket or is
/// slow. It starts at `x`, and ends with a step no longer than `resolution`.
template <typename T, typename Function>
RW_KERNEL T bracketed_root(const Function& f, std::type_identity_t<T> not_positive,
                           std::type_identity_t<T> positive, T x, std::type_identity_t<T> resolution) {
  constexpr int kMostSteps = 100;
  T last_step = std::abs(positive - not_positive);
  for (int i = 0; i < kMostSteps && last_step > resolution; ++i) {
    const auto [value, slope] = f(x);
    (value <= 0 ? not_positive : positive) = x;
    T next = x - value / slope;
    if (!((next - not_positive) * (next - positive) <= 0 && std::abs(next - x) < T(0.75) * last_step))
      next = (not_positive + positive) / 2;
    last_step = std::abs(next - x);
    x = next;
  }
  return x;
}

/// To the last digit.
template <typename Function>
RW_KERNEL double bracketed_root(const Function& f, double not_positive, double positive) {
  return bracketed_root(f, not_positive, positive, (not_positive + positive) / 2,
                        rounding_error<double>(2) * (std::abs(not_positive) + std::abs(positive)));
}

}  // namespace raywright
