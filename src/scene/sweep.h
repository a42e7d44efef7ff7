// Curves as chains of cubics, each of which sweeps a ball through space.
#pragma once

#include <array>
#include <span>

#include "scene/shapes.h"

namespace raywright {

/// Also the rate at which one moves and grows.
struct Ball {
  Vec3d center;
  double radius = 0;

  RW_KERNEL friend Ball operator+(const Ball& a, const Ball& b) {
    return {a.center + b.center, a.radius + b.radius};
  }
  RW_KERNEL friend Ball operator-(const Ball& a, const Ball& b) {
    return {a.center - b.center, a.radius - b.radius};
  }
  RW_KERNEL friend Ball operator*(const Ball& a, double s) { return {a.center * s, a.radius * s}; }
};

/// A ball that is a cubic polynomial of u, for u from 0 to 1.
struct Sweep {
  /// From the constant up.
  std::array<Ball, 4> terms;
  /// The share of the curve's parameter that lies before its start and its end.
  float from = 0, to = 1;

  RW_KERNEL Ball at(double u) const { return terms[0] + terms[1] * u + (terms[2] + terms[3] * u) * (u * u); }
  RW_KERNEL Ball velocity(double u) const { return terms[1] + (terms[2] * 2 + terms[3] * (3 * u)) * u; }
  RW_KERNEL Ball acceleration(double u) const { return terms[2] * 2 + terms[3] * (6 * u); }

  /// Every velocity is a blend of these.
  RW_KERNEL std::array<Ball, 3> velocity_hull() const { return {terms[1], terms[1] + terms[2], velocity(1)}; }

  Sweep part(double start, double end) const;
};

/// Exact up to degree 3 with equal weights. Other curves are fitted to a 16,000th of their radius, with no
/// kinks.
std::vector<Sweep> sweeps_of(const Curve& curve);

/// The greatest dot product of the direction with any point of any ball.
double reach_of(std::span<const Sweep> sweeps, Vec3d direction);

}  // namespace raywright
