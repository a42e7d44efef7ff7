// The constructors of shapes that a formula defines.
#include <fmt/core.h>

#include "base/error.h"
#include "scene/builder/placing.h"
#include "scene/formula_parser.h"
#include "scene/shape_nodes.h"

namespace raywright {
namespace {

constexpr Key kCaps{"caps", "Whether its ends are closed"};

struct BetweenCorners {
  Bounds3d given;

  void declare(Schema& schema) {
    schema.required().vector({"min"}, given.lower);
    schema.required().vector({"max"}, given.upper);
  }

  Bounds3d box() const {
    for (int axis = 0; axis < 3; ++axis) {
      if (given.lower[axis] >= given.upper[axis]) {
        throw Error(fmt::format("'max' must be greater than 'min' on every axis, but {} runs from {} to {}",
                                "xyz"[axis], given.lower[axis], given.upper[axis]));
      }
    }
    return given;
  }
};

struct AroundAxis {
  Vec3d from, to;
  double radius = 0;
  bool caps = true;

  void declare(Schema& schema, std::string_view where_radius_is, const NumberRange& range = kPositiveNumber) {
    schema.required().vector({"from"}, from);
    schema.required().vector({"to"}, to);
    schema.required().number({"radius", where_radius_is}, radius, range);
    schema.flag(kCaps, caps);
  }

  Node cone(const Call& call, double top_radius) const {
    axis_between(call, from, to);
    return cone_node(from, to, radius, top_radius, caps);
  }

  /// The solid where x² + z² + yy y² + linear y + constant ≤ 0, with y from -1 at `from` to 1 at `to`, and
  /// nowhere wider than 1, which stands for `radius`.
  Node revolved(const Call& call, double yy, double linear, double constant) const {
    constexpr double kClear = 1.0625;  // so that the box cuts only the ends
    const Vec3d half = axis_between(call, from, to) / 2;
    const bool has_tip = yy - linear + constant >= 0;
    const Quadric quadric{.squares = {1, yy, 1},
                          .linear = {0, linear, 0},
                          .constant = constant,
                          .box = {{-kClear, has_tip ? -kClear : -1, -kClear}, {kClear, 1, kClear}},
                          .caps = caps};
    return {.transform = along_axis(from + half, half, radius), .shape = call.builder.hold(quadric)};
  }
};

struct MakeSphere {
  static constexpr Heading kHeading{"sphere"};
  Vec3d center;
  double radius = 1;

  void declare(Schema& schema) {
    schema.vector({"center"}, center);
    schema.number({"radius"}, radius, kPositiveNumber);
  }
  Node make(const Call& /*call*/) const { return sphere_node(center, radius); }
};

struct MakeEllipsoid {
  static constexpr Heading kHeading{"ellipsoid"};
  Vec3d center, radii;

  void declare(Schema& schema) {
    schema.vector({"center"}, center);
    schema.required().triple({"radii"}, radii, kPositiveNumber);
  }
  Node make(const Call& /*call*/) const {
    return {.transform = Transform::translation(center) * Transform::scaling(radii), .shape = Sphere{}};
  }
};

struct MakeBox : BetweenCorners {
  static constexpr Heading kHeading{"box"};

  Node make(const Call& /*call*/) const { return box_node(box()); }
};

struct MakeCylinder : AroundAxis {
  static constexpr Heading kHeading{"cylinder"};

  void declare(Schema& schema) { AroundAxis::declare(schema, ""); }
  Node make(const Call& call) const { return cone(call, radius); }
};

struct MakeCone : AroundAxis {
  static constexpr Heading kHeading{"cone"};
  double top_radius = 0;

  void declare(Schema& schema) {
    AroundAxis::declare(schema, "At `from`", kZeroOrMore);
    schema.number({"top_radius", "At `to`"}, top_radius, kZeroOrMore);
  }
  Node make(const Call& call) const {
    if (top_radius == 0) call["radius"].number(kPositiveNumber);
    return cone(call, top_radius);
  }
};

struct MakeDisk {
  static constexpr Heading kHeading{"disk"};
  Vec3d center, normal{0, 1, 0};
  double radius = 0, inner_radius = 0;

  void declare(Schema& schema) {
    schema.vector({"center"}, center);
    schema.direction({"normal"}, normal);
    schema.required().number({"radius"}, radius, kPositiveNumber);
    schema.number({"inner_radius"}, inner_radius, kZeroOrMore);
  }
  Node make(const Call& call) const {
    if (inner_radius >= radius) call["inner_radius"].fail_expecting("less than 'radius'");
    return disk_node(center, normal, radius, inner_radius);
  }
};

struct MakeQuad {
  static constexpr Heading kHeading{"quad", "A parallelogram, whose front faces cross(u, v)"};
  Vec3d corner, u, v;

  void declare(Schema& schema) {
    schema.required().vector({"corner"}, corner);
    schema.required().direction({"u", "An edge"}, u);
    schema.required().direction({"v", "The other"}, v);
  }
  Node make(const Call& /*call*/) const {
    if (are_parallel(u, v)) throw Error("'u' and 'v' are parallel, so the quad has no area");
    return quad_node(corner, u, v);
  }
};

struct MakeTorus {
  static constexpr Heading kHeading{"torus", "Around the y axis"};
  double ring = 0, tube = 0;

  void declare(Schema& schema) {
    schema.required().number({"major"}, ring, kPositiveNumber);
    schema.required().number({"minor"}, tube, kPositiveNumber);
  }
  Node make(const Call& /*call*/) const { return torus_node(ring, tube); }
};

struct MakeParaboloid : AroundAxis {
  static constexpr Heading kHeading{"paraboloid", "With its tip at `from`"};

  void declare(Schema& schema) { AroundAxis::declare(schema, "At `to`"); }
  Node make(const Call& call) const { return revolved(call, 0, -0.5, -0.5); }
};

struct MakeHyperboloid : AroundAxis {
  static constexpr Heading kHeading{"hyperboloid", "It has either a `waist` or a `gap`"};
  std::optional<double> waist, gap;

  void declare(Schema& schema) {
    AroundAxis::declare(schema, "At both ends");
    schema.number({"waist", "The least radius of one sheet"}, waist, kZeroOrMore);
    schema.number({"gap", "The distance between two"}, gap, kZeroOrMore);
  }
  Node make(const Call& call) const {
    if (!waist == !gap) throw Error("it needs either 'waist', for one sheet, or 'gap', for two");
    if (waist) {
      const double narrowest = square(*waist / radius);
      if (narrowest >= 1) call["waist"].fail_expecting("less than 'radius'");
      return revolved(call, narrowest - 1, 0, -narrowest);
    }
    const double tip = square(*gap / length(axis_between(call, from, to)));
    if (tip >= 1) call["gap"].fail_expecting("less than the distance from 'from' to 'to'");
    return revolved(call, -1 / (1 - tip), 0, tip / (1 - tip));
  }
};

struct MakeQuadric : BetweenCorners {
  static constexpr Heading kHeading{
      "quadric", "The solid where a polynomial with these coefficients is at most 0, cut to a box"};
  Quadric quadric;

  void declare(Schema& schema) {
    const auto terms = [&](Vec3d& three, const std::array<std::string_view, 3>& names) {
      for (int i = 0; i < 3; ++i) schema.number({names[i]}, three[i]);
    };
    terms(quadric.squares, {"xx", "yy", "zz"});
    terms(quadric.products, {"yz", "xz", "xy"});
    terms(quadric.linear, {"x", "y", "z"});
    schema.number({"c"}, quadric.constant);
    BetweenCorners::declare(schema);
    schema.flag({"caps", "Without them, it is the bare surface"}, quadric.caps);
  }
  Node make(const Call& call) const {
    Quadric cut = quadric;
    cut.box = box();
    return {.shape = call.builder.hold(cut)};
  }
};

struct MakeImplicit : BetweenCorners {
  static constexpr Heading kHeading{
      "implicit", "The solid where a [formula](#implicit-surfaces) is at most 0, cut to a box"};
  std::string_view formula;

  void declare(Schema& schema) {
    schema.required().text({"the formula", "", 1}, formula);
    BetweenCorners::declare(schema);
  }
  Node make(const Call& call) const {
    Implicit implicit{parse_formula(formula), {}};
    implicit.box = box();
    const size_t bytes = bytes_of(implicit.formula);
    return {.shape = call.builder.hold(std::move(implicit), bytes)};
  }
};

}  // namespace

Constructors shape_constructors() {
  return placed_constructors<MakeSphere, MakeEllipsoid, MakeBox, MakeCylinder, MakeCone, MakeDisk, MakeQuad,
                             MakeTorus, MakeParaboloid, MakeHyperboloid, MakeQuadric, MakeImplicit>("shapes");
}

}  // namespace raywright
