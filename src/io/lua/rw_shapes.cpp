// The constructors of shapes that a formula defines.
#include <fmt/format.h>

#include "io/lua/assets.h"
#include "io/lua/rw.h"
#include "scene/formula_parser.h"
#include "scene/shape_nodes.h"

namespace raywright {
namespace {

constexpr int kMaxCurveDegree = 64;

Bounds3d read_box(const LuaTable& arguments) {
  const Bounds3d box{arguments["min"].vector(), arguments["max"].vector()};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.lower[axis] >= box.upper[axis]) {
      throw Error(fmt::format("'max' must be greater than 'min' on every axis, but {} runs from {} to {}",
                              "xyz"[axis], box.lower[axis], box.upper[axis]));
    }
  }
  return box;
}

ScriptObject rw_sphere(const LuaTable& arguments) {
  const Vec3d center = arguments["center"].vector(Vec3d{});
  return place_node(arguments, sphere_node(center, arguments["radius"].number(kPositiveNumber, 1)));
}

ScriptObject rw_ellipsoid(const LuaTable& arguments) {
  Node node = sphere_node(arguments["center"].vector(Vec3d{}), 1);
  node.transform = node.transform * Transform::scaling(arguments["radii"].triple(kPositiveNumber));
  return place_node(arguments, std::move(node));
}

ScriptObject rw_box(const LuaTable& arguments) {
  return place_node(arguments, box_node(read_box(arguments)));
}

SceneItem place_cone(const LuaTable& arguments, double radius, double top_radius) {
  const Vec3d from = arguments["from"].vector();
  axis_between(arguments["to"], from);
  return place_node(
      arguments, cone_node(from, arguments["to"].vector(), radius, top_radius, arguments["caps"].flag(true)));
}

ScriptObject rw_cylinder(const LuaTable& arguments) {
  const double radius = arguments["radius"].number(kPositiveNumber);
  return place_cone(arguments, radius, radius);
}

ScriptObject rw_cone(const LuaTable& arguments) {
  const double top_radius = arguments["top_radius"].number(kZeroOrMore, 0);
  return place_cone(arguments, arguments["radius"].number(top_radius > 0 ? kZeroOrMore : kPositiveNumber),
                    top_radius);
}

ScriptObject rw_disk(const LuaTable& arguments) {
  const double radius = arguments["radius"].number(kPositiveNumber);
  const double inner_radius = arguments["inner_radius"].number(kZeroOrMore, 0);
  if (inner_radius >= radius) arguments["inner_radius"].fail_expecting("less than 'radius'");
  const Vec3d normal = arguments["normal"].direction(Vec3d{0, 1, 0});
  return place_node(arguments, disk_node(arguments["center"].vector(Vec3d{}), normal, radius, inner_radius));
}

ScriptObject rw_quad(const LuaTable& arguments) {
  const Vec3d u = arguments["u"].direction(), v = arguments["v"].direction();
  if (are_parallel(u, v)) throw Error("'u' and 'v' are parallel, so the quad has no area");
  return place_node(arguments, quad_node(arguments["corner"].vector(), u, v));
}

ScriptObject rw_torus(const LuaTable& arguments) {
  const double major = arguments["major"].number(kPositiveNumber);
  return place_node(arguments, torus_node(major, arguments["minor"].number(kPositiveNumber)));
}

ScriptObject rw_quadric(const LuaTable& arguments) {
  const auto term = [&](std::string_view key) { return arguments[key].number(kAnyNumber, 0); };
  const Quadric quadric{.squares = {term("xx"), term("yy"), term("zz")},
                        .products = {term("yz"), term("xz"), term("xy")},
                        .linear = {term("x"), term("y"), term("z")},
                        .constant = term("c"),
                        .box = read_box(arguments),
                        .caps = arguments["caps"].flag(true)};
  return place_node(arguments, {.shape = arguments.script().hold(quadric)});
}

/// The solid where x² + z² + yy y² + linear y + constant ≤ 0, with y from -1 at `from` to 1 at `to`, and
/// nowhere wider than 1, which stands for `radius`.
SceneItem place_revolved(const LuaTable& arguments, double yy, double linear, double constant) {
  constexpr double kClear = 1.0625;  // so that the box cuts only the ends
  const Vec3d from = arguments["from"].vector();
  const Vec3d half = axis_between(arguments["to"], from) / 2;
  const bool has_tip = yy - linear + constant >= 0;
  const Quadric quadric{.squares = {1, yy, 1},
                        .linear = {0, linear, 0},
                        .constant = constant,
                        .box = {{-kClear, has_tip ? -kClear : -1, -kClear}, {kClear, 1, kClear}},
                        .caps = arguments["caps"].flag(true)};
  return place_node(arguments,
                    {.transform = along_axis(from + half, half, arguments["radius"].number(kPositiveNumber)),
                     .shape = arguments.script().hold(quadric)});
}

ScriptObject rw_paraboloid(const LuaTable& arguments) {
  return place_revolved(arguments, 0, -0.5, -0.5);
}

ScriptObject rw_hyperboloid(const LuaTable& arguments) {
  const LuaValue waist = arguments["waist"], gap = arguments["gap"];
  if (!waist == !gap) throw Error("it needs either 'waist', for one sheet, or 'gap', for two");
  if (waist) {
    const double narrowest = square(waist.number(kZeroOrMore) / arguments["radius"].number(kPositiveNumber));
    if (narrowest >= 1) waist.fail_expecting("less than 'radius'");
    return place_revolved(arguments, narrowest - 1, 0, -narrowest);
  }
  const double tip =
      square(gap.number(kZeroOrMore) / length(axis_between(arguments["to"], arguments["from"].vector())));
  if (tip >= 1) gap.fail_expecting("less than the distance from 'from' to 'to'");
  return place_revolved(arguments, -1 / (1 - tip), 0, tip / (1 - tip));
}

ScriptObject rw_implicit(const LuaTable& arguments) {
  Implicit implicit{parse_formula(arguments.item(1, "the formula").text()), {}};
  implicit.box = read_box(arguments);
  const size_t bytes = bytes_of(implicit.formula);
  return place_node(arguments, {.shape = arguments.script().hold(std::move(implicit), bytes)});
}

/// Sets one field of every control, from a list with a number for each.
void read_for_each_control(const LuaValue& list, const NumberRange& range, double Curve::Control::*field,
                           Curve& curve) {
  if (list.size() != curve.controls.size())
    list.fail_expecting(fmt::format("a list of {}, one for each point", curve.controls.size()));
  auto control = curve.controls.begin();
  list.each([&](const LuaValue& item) { *control++.*field = item.number(range); });
}

std::vector<double> read_knots(const LuaValue& list, size_t count, size_t degree) {
  if (list.size() != count + degree + 1) {
    list.fail_expecting(
        fmt::format("a list of {} for {} points of degree {}", count + degree + 1, count, degree));
  }
  std::vector<double> knots;
  list.each([&](const LuaValue& item) {
    const double knot = item.number();
    if (!knots.empty() && knot < knots.back()) item.fail("is less than the knot before it");
    if (knots.size() > degree && knot == knots[knots.size() - degree - 1])
      item.fail(fmt::format("repeats a knot more than {} times, which is the degree plus 1", degree + 1));
    knots.push_back(knot);
  });
  if (knots[degree] == knots[count])
    list.fail(
        fmt::format("leave the curve no length: it runs from knot {} to knot {}", degree + 1, count + 1));
  return knots;
}

ScriptObject rw_curve(const LuaTable& arguments) {
  const LuaValue points = arguments["points"], radius = arguments["radius"], knots = arguments["knots"];
  const bool is_bezier = arguments["basis"].choice({"bezier", "bspline", "nurbs"}) == 0;
  const auto degree = static_cast<size_t>(arguments["degree"].integer(1, kMaxCurveDegree, 3));
  const size_t count = points.size();
  if (count <= degree)
    points.fail(
        fmt::format("has {}, but a curve of 'degree' {} needs at least {}", count, degree, degree + 1));
  if (is_bezier && (count - 1) % degree != 0) {
    points.fail(fmt::format("has {}, but a Bezier chain of 'degree' {} needs {}, {}, {} and so on", count,
                            degree, degree + 1, 2 * degree + 1, 3 * degree + 1));
  }
  if (is_bezier && knots) knots.fail("are for a 'basis' of 'bspline' or 'nurbs'");

  Curve curve{static_cast<int>(degree), {}, {}};
  arguments.script().make_room(count * sizeof(Curve::Control));
  curve.controls.reserve(count);
  const bool varies = radius.type() == LUA_TTABLE;
  const double one_radius = varies ? 0 : radius.number(kPositiveNumber);
  points.each([&](const LuaValue& point) { curve.controls.push_back({point.vector(), one_radius}); });
  if (varies) read_for_each_control(radius, kZeroOrMore, &Curve::Control::radius, curve);
  if (std::ranges::all_of(curve.controls, [](const Curve::Control& control) { return control.radius == 0; }))
    radius.fail("is 0 at every point");
  if (const LuaValue weights = arguments["weights"])
    read_for_each_control(weights, kPositiveNumber, &Curve::Control::weight, curve);

  if (knots) {
    curve.knots = read_knots(knots, count, degree);
  } else {
    // A Bézier chain has each knot `degree` times, and those at the ends once more.
    curve.knots.resize(count + degree + 1);
    for (size_t i = 0; i < curve.knots.size(); ++i) {
      const size_t knot = is_bezier ? (std::clamp(i, size_t{1}, count) - 1) / degree : i;
      curve.knots[i] = static_cast<double>(knot);
    }
  }
  const size_t bytes = bytes_of(curve.controls) + bytes_of(curve.knots);
  return place_node(arguments, {.shape = arguments.script().hold(std::move(curve), bytes)});
}

}  // namespace

std::span<const RwConstructor> shape_constructors() {
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"sphere", rw_sphere, "center radius", kPlacementKeys},
      {"ellipsoid", rw_ellipsoid, "center radii", kPlacementKeys},
      {"box", rw_box, "min max", kPlacementKeys},
      {"cylinder", rw_cylinder, "from to radius caps", kPlacementKeys},
      {"cone", rw_cone, "from to radius top_radius caps", kPlacementKeys},
      {"disk", rw_disk, "center normal radius inner_radius", kPlacementKeys},
      {"quad", rw_quad, "corner u v", kPlacementKeys},
      {"torus", rw_torus, "major minor", kPlacementKeys},
      {"quadric", rw_quadric, "xx yy zz xy xz yz x y z c min max caps", kPlacementKeys},
      {"paraboloid", rw_paraboloid, "from to radius caps", kPlacementKeys},
      {"hyperboloid", rw_hyperboloid, "from to radius waist gap caps", kPlacementKeys},
      {"implicit", rw_implicit, "min max", kPlacementKeys, 1},
      {"curve", rw_curve, "basis points radius degree knots weights", kPlacementKeys},
  });
  return kAll;
}

}  // namespace raywright
