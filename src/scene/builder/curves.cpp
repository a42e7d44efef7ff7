// The constructor of curves.
#include <fmt/core.h>

#include <algorithm>

#include "scene/builder/knots.h"
#include "scene/builder/placing.h"
#include "scene/shape_nodes.h"

namespace raywright {
namespace {

constexpr int kMaxCurveDegree = 64;

/// Sets one field of every control, from a list with a number for each.
void read_for_each_control(const Value& list, const NumberRange& range, double Curve::Control::*field,
                           Curve& curve) {
  if (list.size() != curve.controls.size())
    list.fail_expecting(fmt::format("a list of {}, one for each point", curve.controls.size()));
  auto control = curve.controls.begin();
  list.each([&](const Value& item) { *control++.*field = item.number(range); });
}

struct MakeCurve {
  static constexpr Heading kHeading{"curve", "All that lies within a radius of a [curve](#curves)"};
  enum class Basis : uint8_t { kBezier, kBSpline, kNurbs };

  Value points, radius, knots, weights;
  Basis basis = Basis::kBezier;
  size_t degree = 3;

  void declare(Schema& schema) {
    points = schema.required().value({"points"}, "Vector[]");
    radius = schema.required().value({"radius", "One, or one for each point"}, "number|number[]");
    schema.choice({"basis"}, basis, {"bezier", "bspline", "nurbs"});
    schema.integer({"degree"}, degree, 1, kMaxCurveDegree);
    knots = schema.value({"knots"}, "number[]");
    weights = schema.value({"weights", "One for each point"}, "number[]");
  }

  Node make(const Call& call) const {
    const bool is_bezier = basis == Basis::kBezier;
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
    call.builder.make_room(count * sizeof(Curve::Control));
    curve.controls.reserve(count);
    const bool varies = radius.type() == Value::Type::kTable;
    const double one_radius = varies ? 0 : radius.number(kPositiveNumber);
    points.each([&](const Value& point) { curve.controls.push_back({point.vector(), one_radius}); });
    if (varies) read_for_each_control(radius, kZeroOrMore, &Curve::Control::radius, curve);
    if (std::ranges::all_of(curve.controls,
                            [](const Curve::Control& control) { return control.radius == 0; }))
      radius.fail("is 0 at every point");
    if (weights) read_for_each_control(weights, kPositiveNumber, &Curve::Control::weight, curve);

    curve.knots = knots ? read_knots(knots, count, degree) : even_knots(count, degree, is_bezier);
    const size_t bytes = bytes_of(curve.controls) + bytes_of(curve.knots);
    return {.shape = call.builder.hold(std::move(curve), bytes)};
  }
};

}  // namespace

Constructors curve_constructors() {
  return placed_constructors<MakeCurve>("shapes");
}

}  // namespace raywright
