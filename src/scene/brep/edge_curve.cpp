#include "scene/brep/edge_curve.h"

namespace raywright::brep {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// Gauss and Newton's method, which halves any step that leads away.
double descend(const SplineCurve& curve, Vec3d target, double t) {
  const Basis basis = curve.basis();
  CurveJet jet = curve.at(t);
  double share = 1;
  for (int i = 0; i < 40; ++i) {
    const double step = share * dot(target - jet.point, jet.slope) / dot(jet.slope, jet.slope);
    if (!(std::abs(step) > 1e-12 * (basis.last() - basis.first()))) break;
    const double next = curve.is_closed ? t + step : std::clamp(t + step, basis.first(), basis.last());
    if (next == t) break;
    const CurveJet there = curve.at(next);
    const bool is_nearer = length(there.point - target) < length(jet.point - target);
    if (is_nearer) std::tie(t, jet) = std::pair(next, there);
    share = is_nearer ? 1 : share / 2;
  }
  return t;
}

/// The first value past `from` that is a whole number of periods from `to`.
double next_after(double from, double to, double period) {
  const double ahead = to - from - period * std::floor((to - from) / period);
  return from + (ahead > 1e-9 * period ? ahead : period);
}

std::array<double, 2> spline_stretch(const SplineCurve& curve, Vec3d from, Vec3d to) {
  const Basis basis = curve.basis();
  const double near = 1e-7 * curve.rough_length();
  const auto parameter = [&](Vec3d point, double likely) {
    return length(curve.at(likely).point - point) <= near ? likely : curve.parameter_of(point);
  };
  const double start = parameter(from, basis.first());
  if (curve.is_closed)
    return {start, next_after(start, from == to ? start : parameter(to, basis.last()),
                              basis.last() - basis.first())};
  if (from == to) return {basis.first(), basis.last()};
  return {start, parameter(to, basis.last())};
}

}  // namespace

CurveJet Conic::at(double t) const {
  switch (kind) {
    case Kind::kLine: return {origin + x * t, x};
    case Kind::kEllipse:
      return {origin + x * std::cos(t) + y * std::sin(t), y * std::cos(t) - x * std::sin(t)};
    case Kind::kHyperbola:
      return {origin + x * std::cosh(t) + y * std::sinh(t), x * std::sinh(t) + y * std::cosh(t)};
    default: return {origin + x * (t * t) + y * (2 * t), x * (2 * t) + y * 2};
  }
}

double Conic::parameter_of(Vec3d point) const {
  const auto along = [&](Vec3d axis) { return dot(point - origin, axis) / dot(axis, axis); };
  switch (kind) {
    case Kind::kLine: return along(x);
    case Kind::kEllipse: return std::atan2(along(y), along(x));
    case Kind::kHyperbola: return std::asinh(along(y));
    default: return along(y) / 2;
  }
}

CurveJet SplineCurve::at(double t) const {
  Basis::Functions functions;
  basis().evaluate(t, functions);
  Control sum, change;
  for (int i = 0; i <= degree; ++i) {
    sum.add(controls[functions.first + i], functions.values[i]);
    change.add(controls[functions.first + i], functions.slopes[i]);
  }
  return {sum.point(), sum.slope(change)};
}

double SplineCurve::parameter_of(Vec3d point) const {
  constexpr int kSamplesPerSpan = 4;
  constexpr size_t kTries = 3;
  // Distances and parameters.
  std::vector<std::pair<double, double>> samples;
  for (size_t span = degree; span < controls.size(); ++span) {
    for (int i = 0; i < kSamplesPerSpan && knots[span] < knots[span + 1]; ++i) {
      const double t = mix(knots[span], knots[span + 1], (i + 0.5) / kSamplesPerSpan);
      samples.emplace_back(length(at(t).point - point), t);
    }
  }
  std::ranges::partial_sort(samples, samples.begin() + kTries);
  samples.resize(kTries);
  for (auto& [distance, t] : samples) {
    t = descend(*this, point, t);
    distance = length(at(t).point - point);
  }
  return std::ranges::min(samples).second;
}

void SplineCurve::find_if_closed() {
  is_closed = length(at(basis().first()).point - at(basis().last()).point) < 1e-4 * rough_length();
}

double SplineCurve::rough_length() const {
  double sum = 0;
  for (size_t i = 1; i < controls.size(); ++i) sum += length(controls[i].point() - controls[i - 1].point());
  return sum;
}

CurveJet jet_at(const EdgeCurve& curve, double t) {
  return std::visit([&](const auto& kind) { return kind.at(t); }, curve);
}

std::array<double, 2> stretch_between(const EdgeCurve& curve, Vec3d from, Vec3d to) {
  const auto* conic = std::get_if<Conic>(&curve);
  if (conic == nullptr) return spline_stretch(std::get<SplineCurve>(curve), from, to);
  const double start = conic->parameter_of(from), end = conic->parameter_of(to);
  return {start, conic->kind == Conic::Kind::kEllipse ? next_after(start, end, kTurn) : end};
}

SplineCurve as_spline(const Conic& conic, double from, double to) {
  if (conic.kind == Conic::Kind::kLine)
    return {1, {0, 0, 1, 1}, {{conic.at(from).point, 1}, {conic.at(to).point, 1}}};
  // Rational quadratic arcs, each with its middle control where the tangents at its ends meet.
  const bool is_ellipse = conic.kind == Conic::Kind::kEllipse;
  const int arcs = is_ellipse ? 4 : 1;
  const double half = (to - from) / (2 * arcs);
  const bool is_parabola = conic.kind == Conic::Kind::kParabola;
  const double weight = is_ellipse ? std::cos(half) : is_parabola ? 1 : std::cosh(half);
  const double reach = is_ellipse ? std::tan(half) : is_parabola ? half : std::tanh(half);
  SplineCurve spline{2, {0, 0, 0}, {{conic.at(from).point, 1}}};
  for (int arc = 0; arc < arcs; ++arc) {
    const CurveJet start = conic.at(from + 2 * arc * half);
    spline.controls.push_back({(start.point + start.slope * reach) * weight, weight});
    spline.controls.push_back({conic.at(from + 2 * (arc + 1) * half).point, 1});
    spline.knots.resize(spline.knots.size() + (arc + 1 < arcs ? 2 : 3), arc + 1);
  }
  spline.find_if_closed();
  return spline;
}

}  // namespace raywright::brep
