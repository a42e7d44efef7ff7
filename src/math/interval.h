// Interval arithmetic (Moore 1966): each result holds every value that its arguments allow. Ends are rounded
// to nearest, so they may be off in their last place.
#pragma once

#include "math/scalar.h"

namespace raywright {

struct Interval {
  double low, high;

  Interval() = default;
  RW_KERNEL explicit Interval(double value) : low(value), high(value) {}
  RW_KERNEL Interval(double low, double high) : low(low), high(high) {}

  RW_KERNEL static Interval everything() { return {-kInfinityOf<double>, kInfinityOf<double>}; }
  RW_KERNEL bool excludes_zero() const { return low > 0 || high < 0; }

  RW_KERNEL friend Interval operator-(Interval a) { return {-a.high, -a.low}; }
  RW_KERNEL friend Interval operator+(Interval a, Interval b) { return {a.low + b.low, a.high + b.high}; }
  RW_KERNEL friend Interval operator-(Interval a, Interval b) { return a + -b; }
  RW_KERNEL friend Interval operator*(Interval a, Interval b) {
    const double p = a.low * b.low;
    const double q = a.low * b.high;
    const double r = a.high * b.low;
    const double s = a.high * b.high;
    if (std::isnan(p + q + r + s)) return everything();
    return {std::min(std::min(p, q), std::min(r, s)), std::max(std::max(p, q), std::max(r, s))};
  }
  RW_KERNEL friend Interval operator/(Interval a, Interval b) {
    return b.excludes_zero() ? a * Interval{1 / b.high, 1 / b.low} : everything();
  }

  RW_KERNEL friend Interval min(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::min(a.high, b.high)};
  }
  RW_KERNEL friend Interval max(Interval a, Interval b) { return -min(-a, -b); }
  RW_KERNEL friend Interval hull(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  RW_KERNEL friend bool surely_at_most(Interval a, Interval b) { return a.high <= b.low; }

  RW_KERNEL friend Interval abs(Interval a) {
    return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
  }
  RW_KERNEL friend Interval sqrt(Interval a) { return {std::sqrt(a.low), std::sqrt(a.high)}; }
  RW_KERNEL friend Interval exp(Interval a) { return {std::exp(a.low), std::exp(a.high)}; }
  RW_KERNEL friend Interval log(Interval a) { return {std::log(a.low), std::log(a.high)}; }

  RW_KERNEL friend Interval cos(Interval a) {
    constexpr double kTurn = 2 * std::numbers::pi;
    if (!(a.high - a.low < kTurn)) return {-1, 1};
    const auto passes = [&](double turns) {
      return std::ceil(a.low / kTurn - turns) <= a.high / kTurn - turns;
    };
    const Interval ends = hull(Interval(std::cos(a.low)), Interval(std::cos(a.high)));
    return {passes(0.5) ? -1 : ends.low, passes(0) ? 1 : ends.high};
  }
  RW_KERNEL friend Interval sin(Interval a) { return cos(a - Interval(std::numbers::pi / 2)); }
};

// A number is an interval that is sure of itself.
RW_KERNEL double hull(double a, double /*b*/) {
  return a;
}

RW_KERNEL bool surely_at_most(double a, double b) {
  return a <= b;
}

RW_KERNEL double whole_power(double base, unsigned exponent) {
  double result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

RW_KERNEL Interval whole_power(Interval base, unsigned exponent) {
  if (exponent % 2 == 0) base = abs(base);
  return {whole_power(base.low, exponent), whole_power(base.high, exponent)};
}

}  // namespace raywright
