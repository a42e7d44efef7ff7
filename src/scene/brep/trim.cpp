#include "scene/brep/trim.h"

#include "base/error.h"

namespace raywright::brep {

Trim::Trim(const MeshContext& context, const Face& face)
    : surface(context.body.surfaces[face.surface]),
      first_own_vertex_(context.first_own_vertex),
      cut_share_(
          0.3 +
          0.4 * std::fmod(static_cast<double>(&face - context.body.faces.data()) * std::numbers::phi, 1)) {
  if (!face.edges.empty() && face.edges.front().places) {
    trace_sides(face, context.polylines);
  } else {
    domain_ = domain_of(surface);
    trace_edges(context, face);
    close_gaps();
    find_poles();
    move_to_poles();
  }
  for (size_t i = 0; i < middles_.size(); ++i) {
    const FacePoint &from = points[chords[i].from], &to = points[chords[i].to];
    const auto halfway = [&](int axis) {
      return from.uv[axis] + domain_[axis].difference(from.uv[axis], to.uv[axis]) / 2;
    };
    const Jet jet = jet_at(surface, {halfway(0), halfway(1)});
    const double area =
        dot(middles_[i] - jet.point, cross(to.foot - from.foot, normalize(jet.area_vector())));
    // Archimedes: a parabola's segment is two thirds of its box.
    if (std::isfinite(area)) rim_area += chords[i].sense * area * 2 / 3;
  }
  std::array<size_t, 2> cuts{};
  for (int axis = 0; axis < 2; ++axis) cuts[axis] = domain_[axis].is_periodic ? cut_open(axis) : 0;
  for (int axis = 0; axis < 2; ++axis) {
    if (!domain_[axis].is_periodic) choose_borders(axis, cuts[1 - axis] % 2 == 1, face.tips);
  }
}

FacePoint Trim::point_at(const Place& place, Vec3d position, uint32_t vertex) const {
  const Vec3d area = place.jet.area_vector();
  const double stretch = length(area);
  return {place.uv, place.jet.point, stretch > 0 ? area * (1 / stretch) : Vec3d{}, stretch, position, vertex};
}

uint32_t Trim::add(const FacePoint& point) {
  if (!std::isfinite(point.uv[0] + point.uv[1]) || !is_finite(point.foot))
    throw Error("its surface is degenerate");
  points.push_back(point);
  return static_cast<uint32_t>(points.size() - 1);
}

uint32_t Trim::new_vertex(Vec3d position) {
  own_vertices.push_back(position);
  return first_own_vertex_ + static_cast<uint32_t>(own_vertices.size() - 1);
}

uint32_t Trim::add_point(const Place& place) {
  return add(point_at(place, place.jet.point, new_vertex(place.jet.point)));
}

uint32_t Trim::add_copy(uint32_t point, Uv uv) {
  FacePoint copy = point_at({uv, jet_at(surface, uv)}, points[point].position, points[point].vertex);
  copy.free_axis = points[point].free_axis;
  return add(copy);
}

uint32_t Trim::add_point_between(uint32_t from, uint32_t to, double share, Uv uv) {
  const Vec3d position = mix(points[from].position, points[to].position, share);
  return add(point_at({uv, jet_at(surface, uv)}, position, new_vertex(position)));
}

uint32_t Trim::add_pole(int axis, int end, Uv uv) {
  if (poles_[axis][end] != kNone) return add_copy(poles_[axis][end], uv);
  poles_[axis][end] = add_point({uv, jet_at(surface, uv)});
  points.back().free_axis = 1 - axis;
  return poles_[axis][end];
}

void Trim::add_chord(Chord chord, Vec3d middle) {
  if (chord.from == chord.to) return;
  chords.push_back(chord);
  middles_.push_back(middle);
}

void Trim::trace_edges(const MeshContext& context, const Face& face) {
  const std::span<const Polyline> polylines = context.polylines;
  // Each vertex of the face, and its point once it has one.
  std::vector<std::pair<uint32_t, uint32_t>> corners;
  size_t count = 0;
  for (const EdgeUse& use : face.edges) {
    const Polyline& polyline = polylines[use.edge];
    corners.insert(corners.end(), {{polyline.front().vertex, kNone}, {polyline.back().vertex, kNone}});
    count += polyline.size();
  }
  std::ranges::sort(corners);
  points.reserve(2 * count + 8);
  chords.reserve(count + 8);
  middles_.reserve(count);
  const auto corner = [&](const PolylinePoint& end) -> uint32_t& {
    return std::ranges::lower_bound(corners, end.vertex, {}, [](const auto& entry) { return entry.first; })
        ->second;
  };
  Projector projector(surface, domain_, context.samples[face.surface], context.tolerance.coarsest());
  for (const EdgeUse& use : face.edges) {
    const Polyline& polyline = polylines[use.edge];
    // Going on from a known end keeps to one sheet of a surface that comes back near itself.
    const bool is_backwards = corner(polyline.front()) == kNone && corner(polyline.back()) != kNone;
    uint32_t last = kNone;
    for (size_t step = 0; step < polyline.size(); ++step) {
      const size_t i = is_backwards ? polyline.size() - 1 - step : step;
      uint32_t inner = kNone;
      uint32_t& own = i == 0 || i + 1 == polyline.size() ? corner(polyline[i]) : inner;
      if (own == kNone) {
        const Place place =
            projector.project(polyline[i].position, last != kNone ? &points[last].uv : nullptr);
        own = add(point_at(place, polyline[i].position, polyline[i].vertex));
      }
      if (last != kNone)
        add_chord({last, own, is_backwards ? -use.sense : use.sense},
                  polyline[is_backwards ? i : i - 1].middle);
      last = own;
    }
  }
}

void Trim::trace_sides(const Face& face, std::span<const Polyline> polylines) {
  for (const EdgeUse& use : face.edges) {
    const Polyline& polyline = polylines[use.edge];
    const auto& [from, to] = *use.places;
    const bool is_pole = polyline.size() == 2 && polyline.front().vertex == polyline.back().vertex;
    for (size_t i = 0; i < polyline.size(); ++i) {
      const double share = (polyline[i].t - polyline.front().t) / (polyline.back().t - polyline.front().t);
      const Uv uv{std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
      const uint32_t own = add(point_at({uv, jet_at(surface, uv)}, polyline[i].position, polyline[i].vertex));
      if (is_pole) points[own].free_axis = from[0] == to[0] ? 1 : 0;
      if (i > 0) add_chord({own - 1, own, use.sense}, polyline[i - 1].middle);
    }
  }
}

/// Some files end one edge and start the next at two vertices that are nearly the same.
void Trim::close_gaps() {
  constexpr size_t kMostGaps = 4096;
  std::vector<int> balances(points.size());
  for (const Chord& chord : chords) {
    balances[chord.from] -= chord.sense;
    balances[chord.to] += chord.sense;
  }
  std::vector<uint32_t> loose;
  for (uint32_t i = 0; i < points.size(); ++i) {
    if (balances[i] % 2 != 0) loose.push_back(i);
  }
  if (loose.size() > 2 * kMostGaps) throw Error("its edges do not join");
  while (!loose.empty()) {
    const uint32_t from = loose.back();
    loose.pop_back();
    const Vec3d start = points[from].position;
    const auto to =
        std::ranges::min_element(loose, {}, [&](uint32_t i) { return length(points[i].position - start); });
    add_chord({from, *to, balances[from] > 0 ? 1 : -1}, (start + points[*to].position) * 0.5);
    loose.erase(to);
  }
}

/// A point is at a pole if it is far nearer to that than to its neighbours.
void Trim::find_poles() {
  constexpr double kNear = 0.05;
  std::vector<double> spacings;
  for (int side = 0; side < 4; ++side) {
    const int axis = side / 2, end = side % 2;
    const std::optional<Vec3d>& pole = domain_[axis].poles[end];
    if (!pole) continue;
    spacings.assign(points.size(), kInfinityOf<double>);
    for (const Chord& chord : chords) {
      const double span = length(points[chord.to].position - points[chord.from].position);
      for (const uint32_t i : {chord.from, chord.to}) spacings[i] = std::min(spacings[i], span);
    }
    for (uint32_t i = 0; i < points.size(); ++i) {
      if (!std::isfinite(spacings[i]) || length(points[i].position - *pole) > kNear * spacings[i]) continue;
      points[i].free_axis = 1 - axis;
      poles_[axis][end] = i;
    }
  }
}

/// A pole is a whole border, which each chord meets straight on.
void Trim::move_to_poles() {
  for (Chord& chord : chords) {
    for (auto [own, other] : {std::pair(&chord.from, chord.to), std::pair(&chord.to, chord.from)}) {
      if (points[*own].free_axis < 0) continue;
      const int axis = 1 - points[*own].free_axis;
      const Range& range = domain_[axis];
      Uv uv = points[other].uv;
      // Both poles may be one point, as in a torus with no hole, so it goes by the parameter.
      const bool is_last =
          range.poles[1] && (!range.poles[0] || uv[axis] - range.ends[0] > range.ends[1] - uv[axis]);
      const auto distance = [&](int end) { return length(points[*own].position - *range.poles[end]); };
      const bool are_apart = range.poles[0] && range.poles[1] &&
                             std::abs(distance(0) - distance(1)) > distance(0) / 2 + distance(1) / 2;
      uv[axis] = range.ends[(are_apart ? distance(1) < distance(0) : is_last) ? 1 : 0];
      *own = add_copy(*own, uv);
    }
  }
}

size_t Trim::cut_open(int axis) {
  const double period = domain_[axis].span();
  const auto wrapped = [&](double t, double start) { return t - period * std::floor((t - start) / period); };
  // In the widest gap between points, which is clear of the face if any place is. Each face has its own share
  // of the gap, since two that cut a chord at one point would have the same sliver.
  std::vector<double> taken;
  taken.reserve(points.size());
  for (const FacePoint& point : points) taken.push_back(wrapped(point.uv[axis], 0));
  std::ranges::sort(taken);
  double start = domain_[axis].ends[0], widest = 0;
  for (size_t i = 0; i < taken.size(); ++i) {
    const double gap = (i + 1 < taken.size() ? taken[i + 1] : taken[0] + period) - taken[i];
    if (gap > widest)
      std::tie(start, widest) = std::pair(wrapped(taken[i] + gap * cut_share_, -period / 2), gap);
  }
  ends[axis] = {start, start + period};
  borders[axis] = {Border::kCut, Border::kCut};
  for (FacePoint& point : points) point.uv[axis] = wrapped(point.uv[axis], start);

  size_t cuts = 0;
  for (size_t i = 0, count = chords.size(); i < count; ++i) {
    const Chord chord = chords[i];
    const Uv from = points[chord.from].uv, to = points[chord.to].uv;
    if (std::abs(to[axis] - from[axis]) <= period / 2) continue;
    const int end = to[axis] < from[axis] ? 1 : 0;
    const double share = (ends[axis][end] - from[axis]) / domain_[axis].difference(from[axis], to[axis]);
    Uv uv = from;
    uv[1 - axis] += share * domain_[1 - axis].difference(from[1 - axis], to[1 - axis]);
    uv[axis] = ends[axis][end];
    const uint32_t leaving = chords[i].to = add_point_between(chord.from, chord.to, share, uv);
    uv[axis] = ends[axis][1 - end];
    chords.push_back({add_copy(leaving, uv), chord.to, chord.sense});
    if (chord.sense == 0) continue;
    slivers.push_back(chord.sense > 0 ? Triangle{chord.from, chord.to, leaving}
                                      : Triangle{chord.to, chord.from, leaving});
    ++cuts;
  }
  return cuts;
}

void Trim::choose_borders(int axis, bool is_encircled, std::span<const Vec3d> tips) {
  const Range& range = domain_[axis];
  std::array<double, 2> reach{kInfinityOf<double>, -kInfinityOf<double>};
  for (const FacePoint& point : points) {
    if (point.free_axis != 1 - axis)
      reach = {std::min(reach[0], point.uv[axis]), std::max(reach[1], point.uv[axis])};
  }
  const auto has_tip_at = [&](int end) {
    const auto is_nearer = [&](Vec3d tip) {
      return !range.poles[1 - end] || length(tip - *range.poles[end]) <= length(tip - *range.poles[1 - end]);
    };
    return range.poles[end] && std::ranges::any_of(tips, is_nearer);
  };
  const bool has_edge_to_pole = poles_[axis][0] != kNone || poles_[axis][1] != kNone;
  for (int end = 0; end < 2; ++end) {
    const bool needs_pole =
        chords.empty() || has_tip_at(end) || (is_encircled && !has_edge_to_pole && tips.empty());
    // An edge along such a side shows that it is only narrow.
    const bool is_touched = std::abs(reach[end] - range.ends[end]) < 1e-6 * range.span();
    const bool may_be_inside = range.avoids_poles ? needs_pole : domain_[1 - axis].is_periodic && !is_touched;
    borders[axis][end] =
        range.poles[end] && (poles_[axis][end] != kNone || may_be_inside) ? Border::kPole : Border::kOutside;
  }
  for (const FacePoint& point : points)
    reach = {std::min(reach[0], point.uv[axis]), std::max(reach[1], point.uv[axis])};
  for (int end = 0; end < 2; ++end)
    ends[axis][end] = borders[axis][end] == Border::kPole ? range.ends[end] : reach[end];
  if (!std::isfinite(ends[axis][1] - ends[axis][0])) throw Error("nothing bounds it");
  const double margin =
      std::max({(ends[axis][1] - ends[axis][0]) / 8, 1e-9 * std::abs(ends[axis][0]), 1e-30});
  if (borders[axis][0] == Border::kOutside) ends[axis][0] -= margin;
  if (borders[axis][1] == Border::kOutside) ends[axis][1] += margin;
  if (!std::isnormal(ends[axis][1] - ends[axis][0])) throw Error("its surface is degenerate");
}

}  // namespace raywright::brep
