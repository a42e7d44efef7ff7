#include "scene/brep/swept.h"

#include "math/bounds.h"
#include "scene/shapes.h"

namespace raywright::brep {
namespace {

/// Angles below this, in radians, are taken for none.
constexpr double kParallel = 1e-9;

Bounds3d box_of(std::span<const Vec3d> marks) {
  Bounds3d box = marks.empty() ? Bounds3d{{}, {}} : Bounds3d{};
  for (const Vec3d mark : marks) box.extend(mark);
  return box;
}

const Conic* as_line(const EdgeCurve& curve) {
  const auto* conic = std::get_if<Conic>(&curve);
  return conic != nullptr && conic->kind == Conic::Kind::kLine ? conic : nullptr;
}

/// An endless conic is cut off where it gets farther from its origin than any mark is.
SplineCurve bounded(const EdgeCurve& curve, std::span<const Vec3d> marks) {
  const auto* conic = std::get_if<Conic>(&curve);
  if (conic == nullptr) return std::get<SplineCurve>(curve);
  if (conic->kind == Conic::Kind::kEllipse) return as_spline(*conic, 0, 2 * std::numbers::pi);
  const double reach = 2 * box_of(marks).reach_from(conic->origin);
  const double end = conic->kind == Conic::Kind::kLine        ? reach / length(conic->x)
                     : conic->kind == Conic::Kind::kHyperbola ? std::asinh(reach / length(conic->y))
                                                              : std::sqrt(reach / length(conic->x));
  return as_spline(*conic, -end, end);
}

double miss_of(const auto& surface, std::span<const Vec3d> marks) {
  double sum = 0;
  for (const Vec3d mark : marks) sum += length(surface.nearest_to(mark).point - mark);
  return sum;
}

/// A line that lies in a plane with the axis makes a plane, a cylinder or a cone.
OrientedSurface revolved_line(const Conic& line, const Position& axis, std::span<const Vec3d> marks) {
  const Vec3d along = normalize(line.x);
  // Of two of its points, one at least is off the axis.
  const Vec3d point = std::ranges::max({line.origin, line.at(1).point}, {},
                                       [&](Vec3d own) { return axis.polar(own).radius; });
  const Position::Polar start = axis.polar(point);
  const double rise = dot(along, axis.axes.z), run = dot(along, start.outwards);
  const Position position{axis.origin + axis.axes.z * start.height, axis.axes};
  if (std::abs(rise) < kParallel) return {Plane{position}, run > 0};
  return {nappe_for({position, start.radius, std::abs(run) < kParallel ? 0 : run / rise}, marks), rise < 0};
}

/// The shares of a profile between which it keeps to one side of the axis, and passes nearest to the face.
std::array<double, 2> stretch_beside_axis(const SplineCurve& profile, const Position& axis,
                                          std::span<const Vec3d> marks) {
  const Basis basis = profile.basis();
  const auto point = [&](double share) { return profile.at(mix(basis.first(), basis.last(), share)).point; };
  const auto steps = static_cast<int>(8 * profile.controls.size());
  const auto share_at = [&](int step) { return static_cast<double>(step) / steps; };
  Position::Polar widest{};
  for (const Control& control : profile.controls)
    widest = std::ranges::max(widest, axis.polar(control.point()), {}, &Position::Polar::radius);
  const auto side = [&](double share) { return dot(point(share) - axis.origin, widest.outwards); };
  const Position::Polar mark = marks.empty() ? widest : axis.polar(marks[marks.size() / 2]);
  int nearest = 0;
  double least = kInfinityOf<double>;
  for (int step = 0; step <= steps; ++step) {
    const Position::Polar own = axis.polar(point(share_at(step)));
    const double distance = std::hypot(own.radius - mark.radius, own.height - mark.height);
    if (distance < least && own.radius > 1e-6 * widest.radius)
      std::tie(nearest, least) = std::pair(step, distance);
  }
  const auto crossing = [&](int way) -> std::optional<double> {
    const double sign = side(share_at(nearest));
    for (int step = nearest + way;
         profile.is_closed ? std::abs(step - nearest) < steps : step >= 0 && step <= steps; step += way) {
      if (side(share_at(step)) * sign > 0) continue;
      double before = share_at(step - way), after = share_at(step);
      for (int i = 0; i < 50; ++i)
        (side((before + after) / 2) * sign > 0 ? before : after) = (before + after) / 2;
      // A profile that is not flat may go round the axis instead.
      if (axis.polar(point(before)).radius < 1e-6 * widest.radius) return before;
    }
    return std::nullopt;
  };
  const double from = crossing(-1).value_or(0), to = crossing(1).value_or(1);
  return from < 0 ? std::array{from + 1, to + 1} : std::array{from, to};
}

}  // namespace

OrientedSurface extruded(const EdgeCurve& profile, Vec3d direction, std::span<const Vec3d> marks,
                         Body& body) {
  if (const Conic* line = as_line(profile))
    return {Plane{{line->origin, Frame<double>::around(normalize(cross(line->x, direction)))}}};
  const SplineCurve curve = bounded(profile, marks);
  // Long enough for any mark to be reached from any control.
  const Bounds3d box = box_of(marks);
  double from = kInfinityOf<double>, to = -kInfinityOf<double>;
  for (const Control& control : curve.controls) {
    const double middle = dot(box.center() - control.point(), direction),
                 reach = 0.6 * dot(box.size(), abs(direction)) + 1e-3 * length(box.size());
    std::tie(from, to) = std::pair(std::min(from, middle - reach), std::max(to, middle + reach));
  }
  SplineNet net{{curve.degree, 1}, {curve.knots, {0, 0, 1, 1}}, {}};
  for (const Control& control : curve.controls) {
    for (const double distance : {from, to})
      net.controls.push_back({control.weighted + direction * (distance * control.weight), control.weight});
  }
  return {body.keep(std::move(net))};
}

OrientedSurface revolved(const EdgeCurve& profile, Vec3d origin, Vec3d direction,
                         std::span<const Vec3d> marks, Body& body) {
  const Position axis{origin, Frame<double>::around(direction)};
  if (const Conic* line = as_line(profile);
      line != nullptr && std::abs(dot(cross(normalize(line->x), direction), line->origin - origin)) <=
                             1e-7 * length(line->origin - origin))
    return revolved_line(*line, axis, marks);
  const SplineCurve curve = bounded(profile, marks);
  const SplineCurve circle =
      as_spline({Conic::Kind::kEllipse, {}, {1, 0, 0}, {0, 1, 0}}, 0, 2 * std::numbers::pi);
  SplineNet net{{circle.degree, curve.degree}, {circle.knots, curve.knots}, {}};
  for (const Control& turn : circle.controls) {
    for (const Control& control : curve.controls) {
      const Position::Polar own = axis.polar(control.point());
      const Vec3d across = own.outwards * turn.point().x + cross(direction, own.outwards) * turn.point().y;
      const double weight = turn.weight * control.weight;
      net.controls.push_back({(origin + direction * own.height + across * own.radius) * weight, weight});
    }
  }
  SplineSurface surface = body.keep(std::move(net));
  const auto [from, to] = stretch_beside_axis(curve, axis, marks);
  surface.lowest[1] = from;
  surface.highest[1] = to;
  return {surface};
}

OrientedSurface offset(OrientedSurface base, double distance) {
  if (base.is_reversed) distance = -distance;
  std::visit(Overloaded{[&](Plane& plane) { plane.origin += plane.axes.z * distance; },
                        [&](ConeSurface& cone) { cone.radius += distance * std::hypot(1.0, cone.slope); },
                        [&](TorusSurface& torus) {
                          base.is_reversed = base.is_reversed != (torus.minor + distance < 0);
                          torus.minor = std::abs(torus.minor + distance);
                        },
                        [&](SplineSurface& spline) { spline.offset += distance; }},
             base.surface);
  return base;
}

ConeSurface nappe_for(ConeSurface cone, std::span<const Vec3d> marks) {
  const ConeSurface other{cone, -cone.radius, -cone.slope};
  return miss_of(other, marks) < miss_of(cone, marks) ? other : cone;
}

TorusSurface sheet_for(TorusSurface torus, std::span<const Vec3d> marks) {
  const TorusSurface inner{torus, -torus.major, torus.minor};
  return torus.major < torus.minor && miss_of(inner, marks) < 0.5 * miss_of(torus, marks) ? inner : torus;
}

TorusSurface sphere_for(Vec3d center, double radius, std::span<const Vec3d> marks) {
  // Of the axes of a cube, its faces' diagonals and its own.
  Vec3d best{0, 0, 1};
  double least = kInfinityOf<double>;
  for (int i = 0; i < 13; ++i) {
    const std::array digits{i % 3, i / 3 % 3, i / 9};
    const Vec3d axis = normalize(Vec3d{digits[0] - 1.0, digits[1] - 1.0, digits[2] - 1.0});
    double nearest = 0;
    for (const Vec3d mark : marks) nearest = std::max(nearest, std::abs(dot(mark - center, axis)));
    if (nearest < least) std::tie(best, least) = std::pair(axis, nearest);
  }
  return {{center, Frame<double>::around(best)}, 0, radius};
}

}  // namespace raywright::brep
