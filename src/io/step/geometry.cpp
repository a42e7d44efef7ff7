#include "io/step/geometry.h"

#include <fmt/format.h>

#include "scene/shape_nodes.h"

namespace raywright::step {
namespace {

using brep::Conic;

/// Of curves or surfaces that are defined by others.
constexpr int kMostLayers = 16;

/// Whether it is a B-spline of this family, CURVE or SURFACE.
bool is_spline(const Entity& entity, std::string_view family) {
  if (entity.type().empty()) return entity.is(fmt::format("B_SPLINE_{}", family));
  const auto has = [&](std::string_view word) {
    return find_ignoring_case(entity.type(), word) != std::string::npos;
  };
  return has(family) && (has("B_SPLINE_") || has("UNIFORM_") || has("BEZIER_"));
}

double positive_length(const Entity& entity, size_t attribute, const Context& context) {
  const double length = context.length(entity[attribute]);
  if (!(length > 0)) throw Unbuildable(entity, "has a radius that is not positive");
  return length;
}

brep::Position position_of(const Entity& entity, const Context& context) {
  const Transform placement = context.placement(entity[1].entity());
  return {placement.origin, {placement.x, placement.y, placement.z}};
}

int degree_of(const Entity& spline, const Value& value, size_t controls) {
  const double degree = value.number();
  if (degree < 1 || degree > brep::kMaxDegree || degree >= static_cast<double>(controls))
    throw Unbuildable(spline, fmt::format("has {} controls and degree {}; degrees go from 1 to {}", controls,
                                          degree, brep::kMaxDegree));
  return static_cast<int>(degree);
}

std::vector<double> listed_knots(const Entity& spline, const Value& repeats, const Value& values,
                                 size_t count, int degree) {
  std::vector<double> distinct(count + degree + 1), knots;
  const size_t listed = values.read(distinct);
  knots.reserve(distinct.size());
  size_t next = 0;
  repeats.each([&](const Value& item) {
    const size_t times = item.count(distinct.size());
    if (next < distinct.size() && knots.size() <= distinct.size())
      knots.insert(knots.end(), times, distinct[next]);
    ++next;
  });
  if (next != listed || knots.size() != distinct.size() || !std::ranges::is_sorted(knots) ||
      !std::isnormal(knots[count] - knots[degree]))
    throw Unbuildable(spline, "has knots that do not fit its controls");
  return knots;
}

/// Of a spline that lists none.
std::vector<double> implied_knots(const Entity& spline, std::string_view family, size_t count, int degree) {
  const bool is_bezier = spline.is(fmt::format("BEZIER_{}", family));
  if (is_bezier && (count - 1) % degree != 0)
    throw Unbuildable(spline, "has controls that do not fit its degree");
  return is_bezier || spline.is(fmt::format("UNIFORM_{}", family)) ? even_knots(count, degree, is_bezier)
                                                                   : clamped_knots(count, degree);
}

void add_controls(const Entity& spline, const Value& points, const Context& context,
                  std::vector<brep::Control>& controls) {
  const size_t before = controls.size();
  points.each([&](const Value& point) { controls.push_back({context.point(point), 1}); });
  context.budget().spend(controls.size() - before, spline);
}

/// Weighs the first of the controls, and returns the rest.
std::span<brep::Control> weigh(const Entity& spline, const Value& list, std::span<brep::Control> controls) {
  list.each([&](const Value& item) {
    const double weight = item.number();
    if (controls.empty() || !(weight > 1e-30 && weight < 1e30))
      throw Unbuildable(spline, "has weights that do not fit its controls");
    controls[0] = {controls[0].weighted * weight, weight};
    controls = controls.subspan(1);
  });
  return controls;
}

brep::SplineCurve spline_curve(const Entity& entity, const Context& context) {
  constexpr size_t kInherited = 6;
  const Entity own = entity.as("B_SPLINE_CURVE", 1);
  brep::SplineCurve curve{};
  add_controls(entity, own[1], context, curve.controls);
  const size_t count = curve.controls.size();
  curve.degree = degree_of(entity, own[0], count);
  if (entity.is("B_SPLINE_CURVE_WITH_KNOTS")) {
    const Entity knots = entity.as("B_SPLINE_CURVE_WITH_KNOTS", kInherited);
    curve.knots = listed_knots(entity, knots[0], knots[1], count, curve.degree);
  } else {
    curve.knots = implied_knots(entity, "CURVE", count, curve.degree);
  }
  if (entity.is("RATIONAL_B_SPLINE_CURVE"))
    weigh(entity, entity.as("RATIONAL_B_SPLINE_CURVE", kInherited)[0], curve.controls);
  curve.find_if_closed();
  return curve;
}

brep::SplineCurve polyline(const Entity& entity, const Context& context) {
  brep::SplineCurve curve{1, {}, {}};
  add_controls(entity, entity[1], context, curve.controls);
  if (curve.controls.size() < 2) throw Unbuildable(entity, "has fewer than two points");
  curve.knots = even_knots(curve.controls.size(), 1, true);
  curve.find_if_closed();
  return curve;
}

brep::SplineNet spline_net(const Entity& entity, const Context& context) {
  constexpr size_t kInherited = 8;
  const Entity own = entity.as("B_SPLINE_SURFACE", 1);
  brep::SplineNet net{};
  std::array<size_t, 2> counts{};
  own[2].each([&](const Value& row) {
    add_controls(entity, row, context, net.controls);
    if (counts[0]++ == 0) counts[1] = net.controls.size();
    if (net.controls.size() != counts[0] * counts[1])
      throw Unbuildable(entity, "has rows of controls that differ in length");
  });
  const auto knots = entity.is("B_SPLINE_SURFACE_WITH_KNOTS")
                         ? std::optional(entity.as("B_SPLINE_SURFACE_WITH_KNOTS", kInherited))
                         : std::nullopt;
  for (size_t axis = 0; axis < 2; ++axis) {
    const int degree = net.degrees[axis] = degree_of(entity, own[axis], counts[axis]);
    net.knots[axis] = knots ? listed_knots(entity, (*knots)[axis], (*knots)[2 + axis], counts[axis], degree)
                            : implied_knots(entity, "SURFACE", counts[axis], degree);
  }
  if (entity.is("RATIONAL_B_SPLINE_SURFACE")) {
    std::span<brep::Control> rest = net.controls;
    entity.as("RATIONAL_B_SPLINE_SURFACE", kInherited)[0].each(
        [&](const Value& row) { rest = weigh(entity, row, rest); });
  }
  return net;
}

brep::EdgeCurve basic_curve(const Entity& entity, const Context& context) {
  if (entity.is("LINE"))
    return Conic{Conic::Kind::kLine, context.point(entity[1]), direction(entity[2].entity()[1], {1, 0, 0})};
  if (is_spline(entity, "CURVE")) return spline_curve(entity, context);
  if (entity.is("POLYLINE")) return polyline(entity, context);
  if (!entity.is_any_of({"CIRCLE", "ELLIPSE", "HYPERBOLA", "PARABOLA"}))
    throw Unbuildable(entity, fmt::format("is a {}, a kind of curve that is not read", entity.kind()));
  const auto [origin, axes] = position_of(entity, context);
  const double x = positive_length(entity, 2, context);
  const double y = entity.is_any_of({"CIRCLE", "PARABOLA"}) ? x : positive_length(entity, 3, context);
  return Conic{entity.is("HYPERBOLA")  ? Conic::Kind::kHyperbola
               : entity.is("PARABOLA") ? Conic::Kind::kParabola
                                       : Conic::Kind::kEllipse,
               origin, axes.x * x, axes.y * y};
}

class SurfaceReader {
 public:
  SurfaceReader(const Context& context, const std::function<std::vector<Vec3d>()>& marks, brep::Body& body)
      : context_(context), marks_(marks), body_(body) {}

  brep::OrientedSurface read(const Entity& entity, int layer = 0) const {
    if (layer == kMostLayers) entity.fail("the surface is defined by itself");
    if (entity.is("PLANE")) return {brep::Plane{position_of(entity, context_)}};
    if (entity.is("CYLINDRICAL_SURFACE"))
      return {brep::ConeSurface{position_of(entity, context_), positive_length(entity, 2, context_)}};
    if (is_spline(entity, "SURFACE")) return {body_.keep(spline_net(entity, context_))};
    if (entity.is("CONICAL_SURFACE")) {
      const double slope = std::tan(context_.angle(entity[3]));
      return {brep::nappe_for({position_of(entity, context_), context_.length(entity[2]), slope}, marks_())};
    }
    if (entity.is("SPHERICAL_SURFACE"))
      return {brep::sphere_for(position_of(entity, context_).origin, positive_length(entity, 2, context_),
                               marks_())};
    if (entity.is_any_of({"TOROIDAL_SURFACE", "DEGENERATE_TOROIDAL_SURFACE"})) return torus(entity);
    if (entity.is_any_of({"SURFACE_OF_REVOLUTION", "SURFACE_OF_LINEAR_EXTRUSION"})) return swept(entity);
    if (entity.is("OFFSET_SURFACE"))
      return brep::offset(read(entity[1].entity(), layer + 1), context_.length(entity[2]));
    if (!entity.is("RECTANGULAR_TRIMMED_SURFACE"))
      throw Unbuildable(entity, fmt::format("is a {}, a kind of surface that is not read", entity.kind()));
    brep::OrientedSurface whole = read(entity[1].entity(), layer + 1);
    whole.is_reversed = whole.is_reversed != (entity[6].flag() != entity[7].flag());
    return whole;
  }

 private:
  /// SolidWorks and Creo give a torus that faces the other way a negative major radius.
  brep::OrientedSurface torus(const Entity& entity) const {
    const double major = context_.length(entity[2]);
    brep::TorusSurface torus{position_of(entity, context_), std::abs(major),
                             positive_length(entity, 3, context_)};
    if (torus.major >= torus.minor) return {torus, major < 0};
    const bool is_inner = entity.is("DEGENERATE_TOROIDAL_SURFACE") && !entity[4].flag();
    if (is_inner) torus.major = -torus.major;
    return {brep::sheet_for(torus, marks_()), major < 0};
  }

  brep::OrientedSurface swept(const Entity& entity) const {
    const OrientedCurve profile = read_curve(entity[1].entity(), context_);
    const std::vector<Vec3d> marks = marks_();
    brep::OrientedSurface made;
    if (entity.is("SURFACE_OF_REVOLUTION")) {
      const Transform axis = context_.placement(entity[2].entity());
      made = brep::revolved(profile.curve, axis.origin, axis.z, marks, body_);
    } else {
      made = brep::extruded(profile.curve, direction(entity[2].entity()[1], {0, 0, 1}), marks, body_);
    }
    made.is_reversed = made.is_reversed != profile.is_reversed;
    return made;
  }

  const Context& context_;
  const std::function<std::vector<Vec3d>()>& marks_;
  brep::Body& body_;
};

}  // namespace

OrientedCurve read_curve(const Entity& entity, const Context& context) {
  Entity basis = entity;
  bool is_reversed = false;
  for (int layer = 0; layer < kMostLayers; ++layer) {
    if (basis.is("TRIMMED_CURVE")) {
      if (!basis[4].flag()) is_reversed = !is_reversed;
      basis = basis[1].entity();
    } else if (basis.is_any_of(
                   {"SURFACE_CURVE", "SEAM_CURVE", "INTERSECTION_CURVE", "BOUNDED_SURFACE_CURVE"})) {
      basis = basis.as("SURFACE_CURVE", 1)[0].entity();
    } else {
      return {basic_curve(basis, context), is_reversed};
    }
  }
  entity.fail("the curve is defined by itself");
}

brep::OrientedSurface read_surface(const Entity& entity, const Context& context,
                                   const std::function<std::vector<Vec3d>()>& marks, brep::Body& body) {
  return SurfaceReader(context, marks, body).read(entity);
}

}  // namespace raywright::step
