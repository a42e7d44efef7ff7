// A formula in x, y and z as a small stack program, run with its derivative on numbers or on intervals.
#pragma once

#include <array>
#include <span>

#include "math/interval.h"

namespace raywright {

/// A value and its rate of change, for forward automatic differentiation.
template <typename T>
struct Dual {
  T value, slope;
};

struct FormulaStep {
  /// By how many operands they take: none, one, two.
  enum Op : uint8_t {
    kNumber,
    kX,
    kY,
    kZ,
    kNegate,
    kInvert,
    kWholePower,
    kSqrt,
    kAbs,
    kSin,
    kCos,
    kExp,
    kLog,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kMin,
    kMax
  };

  Op op;
  /// The number, or an exponent that is not negative.
  double constant = 0;

  RW_KERNEL int operands() const { return static_cast<int>(op >= kNegate) + static_cast<int>(op >= kAdd); }

  bool operator==(const FormulaStep&) const = default;
};

inline constexpr int kFormulaStackSize = 64;

template <typename T>
RW_KERNEL Dual<T> apply(FormulaStep::Op op, Dual<T> a, Dual<T> b) {
  using std::min;
  const auto smaller = [](Dual<T> p, Dual<T> q) -> Dual<T> {
    if (surely_at_most(p.value, q.value)) return p;
    if (surely_at_most(q.value, p.value)) return q;
    return {min(p.value, q.value), hull(p.slope, q.slope)};
  };
  switch (op) {
    case FormulaStep::kAdd: return {a.value + b.value, a.slope + b.slope};
    case FormulaStep::kSubtract: return {a.value - b.value, a.slope - b.slope};
    case FormulaStep::kMultiply: return {a.value * b.value, a.slope * b.value + a.value * b.slope};
    case FormulaStep::kDivide: return {a.value / b.value, (a.slope - a.value / b.value * b.slope) / b.value};
    case FormulaStep::kMin: return smaller(a, b);
    default: {
      const Dual<T> opposite = smaller({-a.value, -a.slope}, {-b.value, -b.slope});
      return {-opposite.value, -opposite.slope};
    }
  }
}

template <typename T>
RW_KERNEL Dual<T> apply(const FormulaStep& step, Dual<T> a) {
  using std::abs, std::cos, std::exp, std::log, std::sin, std::sqrt;
  // Roots and logarithms go on at their least value below zero, so that a formula is defined everywhere.
  const auto positive = [&] {
    return apply<T>(FormulaStep::kMax, a, {T(std::numeric_limits<double>::min()), T(0)});
  };
  switch (step.op) {
    case FormulaStep::kNegate: return {-a.value, -a.slope};
    case FormulaStep::kInvert: return apply<T>(FormulaStep::kDivide, {T(1), T(0)}, a);
    case FormulaStep::kWholePower: {
      const auto exponent = static_cast<unsigned>(step.constant);
      if (exponent == 0) return {T(1), T(0)};
      return {whole_power(a.value, exponent),
              T(step.constant) * whole_power(a.value, exponent - 1) * a.slope};
    }
    case FormulaStep::kSqrt: {
      const auto [value, slope] = positive();
      const T root = sqrt(value);
      return {root, slope / (root + root)};
    }
    case FormulaStep::kAbs: return {abs(a.value), apply<T>(FormulaStep::kMax, a, {-a.value, -a.slope}).slope};
    case FormulaStep::kSin: return {sin(a.value), cos(a.value) * a.slope};
    case FormulaStep::kCos: return {cos(a.value), -sin(a.value) * a.slope};
    case FormulaStep::kExp: {
      const T power = exp(a.value);
      return {power, power * a.slope};
    }
    default: {
      const auto [value, slope] = positive();
      return {log(value), slope / value};
    }
  }
}

/// `point` holds x, y and z, each with its own rate of change.
template <typename T>
RW_KERNEL Dual<T> evaluate(std::span<const FormulaStep> formula, const std::array<Dual<T>, 3>& point) {
  std::array<Dual<T>, kFormulaStackSize> stack;
  Dual<T> top{T(0), T(0)};
  size_t height = 0;
  for (const FormulaStep& step : formula) {
    if (step.operands() == 0) {
      stack[height++] = top;
      top = step.op == FormulaStep::kNumber ? Dual<T>{T(step.constant), T(0)}
                                            : point[step.op - FormulaStep::kX];
    } else if (step.operands() == 1) {
      top = apply(step, top);
    } else {
      top = apply(step.op, stack[--height], top);
    }
  }
  return top;
}

}  // namespace raywright
