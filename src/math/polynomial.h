// Polynomials of low degree, and their roots between 0 and 1.
#pragma once

#include <array>

#include "math/roots.h"

namespace raywright {

template <size_t kDegree>
struct Polynomial {
  /// From the constant up.
  std::array<double, kDegree + 1> terms{};

  RW_KERNEL Dual<double> operator()(double x) const {
    Dual<double> sum{terms[kDegree], 0};
    for (size_t i = kDegree; i-- > 0;) sum = {sum.value * x + terms[i], sum.slope * x + sum.value};
    return sum;
  }

  RW_KERNEL Polynomial<kDegree - 1> derivative() const {
    Polynomial<kDegree - 1> result;
    for (size_t i = 1; i <= kDegree; ++i) result.terms[i - 1] = terms[i] * static_cast<double>(i);
    return result;
  }

  RW_KERNEL friend Polynomial operator-(Polynomial a, const Polynomial& b) {
    for (size_t i = 0; i <= kDegree; ++i) a.terms[i] -= b.terms[i];
    return a;
  }

  template <size_t kOther>
  RW_KERNEL Polynomial<kDegree + kOther> operator*(const Polynomial<kOther>& other) const {
    Polynomial<kDegree + kOther> product;
    for (size_t i = 0; i <= kDegree; ++i) {
      for (size_t j = 0; j <= kOther; ++j) product.terms[i + j] += terms[i] * other.terms[j];
    }
    return product;
  }
};

/// A few numbers, without allocating.
template <size_t kRoom>
struct Places {
  std::array<double, kRoom> values;
  size_t count = 0;

  RW_KERNEL void add(double value) { values[count++] = value; }
  RW_KERNEL const double* begin() const { return values.data(); }
  RW_KERNEL const double* end() const { return values.data() + count; }
};

/// Where the sign changes between 0 and 1, in order. That happens at most once between two such places of the
/// derivative (Yuksel 2022, "High-performance polynomial root finding for graphics").
template <size_t kDegree>
RW_KERNEL Places<kDegree> roots_of(const Polynomial<kDegree>& polynomial) {
  Places<kDegree> roots;
  double last = 0;
  bool positive = polynomial.terms[0] > 0;
  const auto advance_to = [&](double x) {
    if ((polynomial(x).value > 0) != positive) {
      roots.add(bracketed_root(polynomial, positive ? x : last, positive ? last : x));
      positive = !positive;
    }
    last = x;
  };
  if constexpr (kDegree > 1) {
    for (const double turn : roots_of(polynomial.derivative())) advance_to(turn);
  }
  advance_to(1);
  return roots;
}

}  // namespace raywright
