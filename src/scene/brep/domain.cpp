#include "scene/brep/domain.h"

#include "scene/shapes.h"

namespace raywright::brep {
namespace {

constexpr Range kFullTurn{{-std::numbers::pi, std::numbers::pi}, true};

Domain cone_domain(const ConeSurface& cone) {
  Range heights{.avoids_poles = true};
  if (cone.slope != 0) {
    const int end = cone.slope > 0 ? 0 : 1;
    heights.ends[end] = -cone.radius / cone.slope;
    heights.poles[end] = cone.origin + cone.axes.z * heights.ends[end];
  }
  return {kFullTurn, heights};
}

Domain torus_domain(const TorusSurface& torus) {
  if (torus.major > torus.minor * (1 + 1e-6)) return {kFullTurn, kFullTurn};
  const double reach = std::acos(std::clamp(-torus.major / torus.minor, -1.0, 1.0));
  const Vec3d up = torus.axes.z * (torus.minor * std::sin(reach));
  // Exporters differ on which side of such a torus is its front.
  return {kFullTurn, {{-reach, reach}, false, {torus.origin - up, torus.origin + up}, torus.major != 0}};
}

Domain spline_domain(const SplineSurface& surface) {
  // Not evenly spaced, so that they do not all fall on one line of a helix.
  constexpr std::array kShares{0.0, 0.29, 0.62, 1.0};
  constexpr size_t kLast = kShares.size() - 1;
  std::array<std::array<Vec3d, kShares.size()>, kShares.size()> grid;
  for (size_t i = 0; i <= kLast; ++i) {
    for (size_t j = 0; j <= kLast; ++j) {
      grid[i][j] = surface
                       .at({mix(surface.lowest[0], surface.highest[0], kShares[i]),
                            mix(surface.lowest[1], surface.highest[1], kShares[j])})
                       .point;
    }
  }
  Domain domain;
  for (int axis = 0; axis < 2; ++axis) {
    const auto point = [&](size_t along, size_t across) {
      return axis == 0 ? grid[along][across] : grid[across][along];
    };
    double gap = 0, longest = 0;
    std::array<double, kShares.size()> widths{};
    for (size_t i = 0; i <= kLast; ++i) {
      gap = std::max(gap, length(point(kLast, i) - point(0, i)));
      longest = std::max(longest, length(point(2, i) - point(0, i)));
      for (size_t j = 1; j <= kLast; ++j) widths[i] += length(point(i, j) - point(i, j - 1));
    }
    domain[axis] = {{surface.lowest[axis], surface.highest[axis]}, gap < 2e-3 * longest};
    for (size_t end = 0; end < 2 && !domain[axis].is_periodic; ++end) {
      if (widths[end * kLast] < 1e-2 * std::ranges::max(widths))
        domain[axis].poles[end] = point(end * kLast, 1);
    }
  }
  return domain;
}

std::vector<double> sample_parameters(const Basis& basis, double lowest, double highest) {
  constexpr size_t kFewest = 5;
  const size_t steps = basis.count() - 1, parts = (kFewest + steps - 1) / steps;
  std::vector<double> parameters;
  for (size_t i = 0; i < steps * parts; ++i) {
    const double share = (static_cast<double>(i % parts) + 0.5) / static_cast<double>(parts);
    const double t = mix(basis.place_of(i / parts), basis.place_of(i / parts + 1), share);
    for (const double own : {t, t + (basis.last() - basis.first())}) {
      if (own > lowest && own < highest) parameters.push_back(own);
    }
  }
  std::ranges::sort(parameters);
  if (parameters.empty()) parameters.push_back((lowest + highest) / 2);
  return parameters;
}

}  // namespace

Domain domain_of(const ExactSurface& surface) {
  return std::visit(Overloaded{[](const Plane&) { return Domain{}; },
                               [](const ConeSurface& cone) { return cone_domain(cone); },
                               [](const TorusSurface& torus) { return torus_domain(torus); },
                               [](const SplineSurface& spline) { return spline_domain(spline); }},
                    surface);
}

std::span<const Place> SurfaceSamples::of(const SplineSurface& surface) const {
  std::call_once(once_, [&] {
    const std::vector<double> columns =
        sample_parameters(surface.bases[1], surface.lowest[1], surface.highest[1]);
    for (const double u : sample_parameters(surface.bases[0], surface.lowest[0], surface.highest[0])) {
      for (const double v : columns) places_.push_back({{u, v}, surface.at({u, v})});
    }
  });
  return places_;
}

Place Projector::project(Vec3d point, const Uv* near) {
  const auto on_spline = [&](const SplineSurface&) {
    const auto distance = [&](const Place& place) { return length(place.jet.point - point); };
    const std::optional<Place> followed =
        near != nullptr ? std::optional(descend(point, *near)) : std::nullopt;
    if (followed && distance(*followed) <= tolerance_) return *followed;
    Place found = search(point);
    if (followed && !(distance(found) < 0.9 * distance(*followed))) found = *followed;
    // The edge lies off its face, and its other points are likely to as well.
    tolerance_ = std::max(tolerance_, 1.5 * distance(found));
    return found;
  };
  const auto in_closed_form = [&](const auto& elementary) {
    const Uv uv = elementary.parameters_of(point);
    return Place{uv, elementary.at(uv)};
  };
  return std::visit(Overloaded{on_spline, in_closed_form}, surface_);
}

/// Gauss and Newton's method, which halves any step that leads away.
Place Projector::descend(Vec3d point, Uv uv) const {
  Place place{uv, jet_at(surface_, uv)};
  double share = 1;
  for (int i = 0; i < 40; ++i) {
    const Jet& jet = place.jet;
    const auto stepped = [&](int axis, double step) {
      const Range& range = domain_[axis];
      const double most = range.span() / 4, t = place.uv[axis] + share * std::clamp(step, -most, most);
      return range.is_periodic ? t : std::clamp(t, range.ends[0], range.ends[1]);
    };
    const Uv step = jet.step_to(point);
    Uv next{stepped(0, step[0]), stepped(1, step[1])};
    for (int axis = 0; axis < 2; ++axis) {
      // Against one side, it slides along that.
      const Vec3d along = jet.slopes[1 - axis];
      if (next[axis] == place.uv[axis] && dot(along, along) > 0)
        next[1 - axis] = stepped(1 - axis, dot(point - jet.point, along) / dot(along, along));
    }
    const double move =
        length(jet.slopes[0] * (next[0] - place.uv[0]) + jet.slopes[1] * (next[1] - place.uv[1]));
    if (!(move > 1e-4 * tolerance_)) break;
    const Jet there = jet_at(surface_, next);
    const bool is_nearer = length(there.point - point) < length(jet.point - point);
    if (is_nearer) place = {next, there};
    share = is_nearer ? 1 : share / 2;
  }
  return place;
}

Place Projector::search(Vec3d point) const {
  const std::span<const Place> samples = samples_.of(std::get<SplineSurface>(surface_));
  const auto distance = [&](const Place& place) {
    return dot(place.jet.point - point, place.jet.point - point);
  };
  Place best = descend(point, std::ranges::min_element(samples, {}, distance)->uv);
  const auto is_found = [&] { return distance(best) <= square(tolerance_ / 16); };
  if (is_found()) return best;
  // The nearest samples may all be on other coils of a spring.
  constexpr size_t kMostTries = 128;
  std::vector<Place> nearest(std::min(kMostTries, samples.size()));
  std::ranges::partial_sort_copy(samples, nearest, {}, distance, distance);
  for (size_t i = 1; i < nearest.size() && !is_found(); ++i)
    best = std::ranges::min(descend(point, nearest[i].uv), best, {}, distance);
  return best;
}

}  // namespace raywright::brep
