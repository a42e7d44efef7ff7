// The curves that the edges of a B-rep lie on.
#pragma once

#include <variant>
#include <vector>

#include "scene/brep/spline.h"

namespace raywright::brep {

struct CurveJet {
  Vec3d point, slope;
};

/// origin + x * f(t) + y * g(t), with x and y at right angles.
struct Conic {
  enum class Kind : uint8_t {
    kLine,       ///< t and 0
    kEllipse,    ///< cos t and sin t
    kHyperbola,  ///< cosh t and sinh t
    kParabola,   ///< t * t and 2 * t
  };

  Kind kind;
  Vec3d origin, x, y{};

  CurveJet at(double t) const;
  double parameter_of(Vec3d point) const;
};

struct SplineCurve {
  int degree;
  std::vector<double> knots;
  std::vector<Control> controls;
  /// Whether its ends meet, so that an edge may run across them.
  bool is_closed = false;

  Basis basis() const { return {degree, knots, is_closed}; }
  CurveJet at(double t) const;
  /// Of its nearest point.
  double parameter_of(Vec3d point) const;
  /// Sets `is_closed`.
  void find_if_closed();
  /// Of its control polygon.
  double rough_length() const;
};

using EdgeCurve = std::variant<Conic, SplineCurve>;

CurveJet jet_at(const EdgeCurve& curve, double t);

/// The parameters of the part that runs forwards from one point to the other, and so all the way round a
/// closed curve if they are the same.
std::array<double, 2> stretch_between(const EdgeCurve& curve, Vec3d from, Vec3d to);

/// The same points, between two parameters.
SplineCurve as_spline(const Conic& conic, double from, double to);

}  // namespace raywright::brep
