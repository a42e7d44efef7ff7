// The surfaces that the faces of a B-rep lie on. The front of each is where du x dv points.
#pragma once

#include <variant>

#include "math/visit.h"
#include "scene/brep/spline.h"

namespace raywright::brep {

using Uv = std::array<double, 2>;

/// A point of a surface, with its derivatives by u and v.
struct Jet {
  Vec3d point;
  std::array<Vec3d, 2> slopes;

  /// As long as the area that a unit of u and v covers.
  RW_KERNEL Vec3d area_vector() const { return cross(slopes[0], slopes[1]); }

  /// The change of (u, v) that comes nearest to `target` in the tangent plane. At a pole, only the parameter
  /// that moves the point changes.
  RW_KERNEL Uv step_to(Vec3d target) const {
    const double uu = dot(slopes[0], slopes[0]), uv = dot(slopes[0], slopes[1]),
                 vv = dot(slopes[1], slopes[1]);
    const double u = dot(target - point, slopes[0]), v = dot(target - point, slopes[1]);
    const double determinant = uu * vv - uv * uv;
    if (determinant > 1e-24 * square(uu + vv))
      return {(u * vv - v * uv) / determinant, (v * uu - u * uv) / determinant};
    return uu > vv ? Uv{u / uu, 0} : Uv{0, vv > 0 ? v / vv : 0};
  }
};

struct TangentPlane {
  Vec3d point;
  /// Of any length; zero or not finite at a singular point.
  Vec3d normal;
};

/// Where an elementary surface stands.
struct Position {
  Vec3d origin;
  Frame<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  /// A point's distance from the z axis, its height along that, and which way it lies from it.
  struct Polar {
    double radius, height;
    Vec3d outwards;
  };

  RW_KERNEL Polar polar(Vec3d point) const {
    const double height = dot(point - origin, axes.z);
    const Vec3d across = point - origin - axes.z * height;
    const double radius = length(across);
    return {radius, height, radius > 0 ? across * (1 / radius) : axes.x};
  }
  double angle_of(Vec3d point) const {
    return std::atan2(dot(point - origin, axes.y), dot(point - origin, axes.x));
  }

  /// Of a profile that is turned about the z axis by `angle`. Both vectors hold a radius and a height.
  Jet turned(double angle, Vec2d point, Vec2d slope) const {
    const Vec3d outwards = axes.x * std::cos(angle) + axes.y * std::sin(angle);
    return {origin + outwards * point.x + axes.z * point.y,
            {cross(axes.z, outwards) * point.x, outwards * slope.x + axes.z * slope.y}};
  }
};

struct Plane : Position {
  Jet at(Uv uv) const { return {origin + axes.x * uv[0] + axes.y * uv[1], {axes.x, axes.y}}; }
  Uv parameters_of(Vec3d point) const { return {dot(point - origin, axes.x), dot(point - origin, axes.y)}; }
  RW_KERNEL TangentPlane nearest_to(Vec3d point) const {
    return {point - axes.z * dot(point - origin, axes.z), axes.z};
  }
};

/// A cone, or with no slope a cylinder. u goes round, and v is the height.
struct ConeSurface : Position {
  /// At v = 0, and how it grows with v.
  double radius = 1, slope = 0;

  Jet at(Uv uv) const { return turned(uv[0], {radius + slope * uv[1], uv[1]}, {slope, 1}); }
  Uv parameters_of(Vec3d point) const {
    const Polar own = polar(point);
    return {angle_of(point), (own.height + (own.radius - radius) * slope) / (1 + slope * slope)};
  }
  RW_KERNEL TangentPlane nearest_to(Vec3d point) const {
    const Polar own = polar(point);
    const Vec3d normal = own.outwards - axes.z * slope;
    return {point - normal * ((own.radius - radius - slope * own.height) / (1 + slope * slope)), normal};
  }
};

/// A torus, or with no major radius a sphere. u goes round the axis, and v round the tube. Where the tube
/// crosses the axis this is the outer sheet, and a negative major radius gives the inner one.
struct TorusSurface : Position {
  double major = 0, minor = 1;

  Jet at(Uv uv) const {
    const Vec2d spoke{minor * std::cos(uv[1]), minor * std::sin(uv[1])};
    return turned(uv[0], {major + spoke.x, spoke.y}, {-spoke.y, spoke.x});
  }
  Uv parameters_of(Vec3d point) const {
    const Polar own = polar(point);
    return {angle_of(point), std::atan2(own.height, own.radius - major)};
  }
  RW_KERNEL TangentPlane nearest_to(Vec3d point) const {
    const Vec3d middle = origin + polar(point).outwards * major;
    const Vec3d normal = normalize(point - middle);
    return {middle + normal * minor, normal};
  }
};

/// A NURBS surface, which also stands for one that is revolved or extruded. Something else owns its arrays.
struct SplineSurface {
  std::array<Basis, 2> bases;
  /// A row along v for each place along u.
  std::span<const Control> controls;
  /// The part that is used. It may pass the last knot of a basis that wraps.
  Uv lowest{}, highest{};
  /// How far it is moved along its normal.
  double offset = 0;

  RW_KERNEL Jet at(Uv uv) const {
    if (offset == 0) return before_offset(uv);
    // Differences spare this rare kind of surface second derivatives.
    Jet jet{offset_point(uv), {}};
    for (int axis = 0; axis < 2; ++axis) {
      const double step = 1e-6 * (highest[axis] - lowest[axis]);
      const double inwards = 2 * uv[axis] < lowest[axis] + highest[axis] ? step : -step;
      Uv beside = uv;
      beside[axis] += inwards;
      jet.slopes[axis] = (offset_point(beside) - jet.point) * (1 / inwards);
    }
    return jet;
  }

 private:
  RW_STAGE_CALL Jet before_offset(Uv uv) const {
    std::array<Basis::Functions, 2> functions;
    for (int axis = 0; axis < 2; ++axis) bases[axis].evaluate(uv[axis], functions[axis]);
    const Basis::Functions &u = functions[0], &v = functions[1];
    Control sum, by_u, by_v;
    bases[1].with_degree([&](auto row_degree) {
      for (int i = 0; i <= bases[0].degree; ++i) {
        const Control* row = &controls[(u.first + i) * bases[1].count() + v.first];
        Control own, own_by_v;
        for (int j = 0; j <= row_degree; ++j) {
          own.add(row[j], v.values[j]);
          own_by_v.add(row[j], v.slopes[j]);
        }
        sum.add(own, u.values[i]);
        by_u.add(own, u.slopes[i]);
        by_v.add(own_by_v, u.values[i]);
      }
    });
    return {sum.point(), {sum.slope(by_u), sum.slope(by_v)}};
  }

  RW_KERNEL Vec3d offset_point(Uv uv) const {
    // A pole has no normal of its own.
    for (int axis = 0; axis < 2; ++axis) uv[axis] = mix(uv[axis], (lowest[axis] + highest[axis]) / 2, 1e-9);
    const Jet jet = before_offset(uv);
    return jet.point + normalize(jet.area_vector()) * offset;
  }
};

using ExactSurface = std::variant<Plane, ConeSurface, TorusSurface, SplineSurface>;

inline Jet jet_at(const ExactSurface& surface, Uv uv) {
  return visit_kind([&](const auto& kind) { return kind.at(uv); }, surface);
}

}  // namespace raywright::brep
