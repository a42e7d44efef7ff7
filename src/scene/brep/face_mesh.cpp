#include "scene/brep/face_mesh.h"

#include <bit>

#include "base/error.h"
#include "scene/brep/delaunay.h"

namespace raywright::brep {
namespace {

using Border = Trim::Border;

/// However small a face is, its normal turns no more than about this along a side, in radians.
constexpr double kGreatestTurn = 0.8;

Uv halfway(Uv a, Uv b) {
  return {(a[0] + b[0]) / 2, (a[1] + b[1]) / 2};
}

/// The rectangle's height over its width, as measured in the steps that its triangles may take. Those of a
/// cylinder then run along it.
double aspect_of(const Trim& trim, Tolerance tolerance) {
  const Uv spans{trim.ends[0][1] - trim.ends[0][0], trim.ends[1][1] - trim.ends[1][0]};
  constexpr double kLongest = 1e6;
  if (std::holds_alternative<Plane>(trim.surface))
    return std::clamp(spans[1] / spans[0], 1 / kLongest, kLongest);
  constexpr double kNudge = 1e-3;
  Uv steps{};
  for (const Uv share : {Uv{0.5, 0.5}, Uv{0.2, 0.3}, Uv{0.7, 0.2}, Uv{0.8, 0.7}, Uv{0.3, 0.8}}) {
    const Uv uv{trim.ends[0][0] + spans[0] * share[0], trim.ends[1][0] + spans[1] * share[1]};
    const Jet jet = jet_at(trim.surface, uv);
    for (int axis = 0; axis < 2; ++axis) {
      Uv beside = uv;
      beside[axis] += kNudge * spans[axis];
      const Vec3d slope = jet.slopes[axis],
                  change = (jet_at(trim.surface, beside).slopes[axis] - slope) / kNudge;
      const double turn = length(cross(slope, change)) / dot(slope, slope);
      const double sag = std::abs(dot(change, normalize(jet.area_vector()))) * spans[axis] / 8;
      tolerance.cover(sag / 4);
      const double own = std::max({1.0, turn * 1.5 / kGreatestTurn, std::sqrt(sag / tolerance.coarsest())});
      steps[axis] += std::isfinite(own) ? own : 1.0;
    }
  }
  return std::clamp(steps[1] / steps[0], 1 / kLongest, kLongest);
}

class FaceMesher {
 public:
  FaceMesher(const MeshContext& context, const Face& face)
      : trim_(context, face),
        points_(trim_.points),
        samples_(context.samples[face.surface]),
        tolerance_(context.tolerance),
        delaunay_(add_corners()) {}

  FaceMesh mesh() && {
    insert_chords();
    find_inside();
    if (!std::holds_alternative<Plane>(trim_.surface)) {
      const auto* spline = std::get_if<SplineSurface>(&trim_.surface);
      // Several times what any sound surface needs.
      most_points_ =
          tolerance_.growth() * (50'000 + 256 * (spline != nullptr ? spline->controls.size() : 0)) +
          64 * points_.size();
      for (int axis = 0; axis < 2; ++axis) divide_cut(axis);
      refine();
      // A bump between the points so far would go unseen.
      if (spline != nullptr && add_bumps(*spline)) refine();
    }
    return finish();
  }

 private:
  Site site_at(Uv uv) const {
    const auto coordinate = [&](int axis) {
      const auto [low, high] = trim_.ends[axis];
      return static_cast<int32_t>(
          std::lrint(std::clamp((uv[axis] - low) / (high - low), 0.0, 1.0) * Delaunay::kGrid));
    };
    return {coordinate(0), coordinate(1)};
  }

  Uv uv_at(Site site) const {
    const auto parameter = [&](int axis) {
      return mix(trim_.ends[axis][0], trim_.ends[axis][1], static_cast<double>(site[axis]) / Delaunay::kGrid);
    };
    return {parameter(0), parameter(1)};
  }

  Place place_at(Uv uv) const { return {uv, jet_at(trim_.surface, uv)}; }
  uint32_t point_of(uint32_t side) const { return point_of_site_[delaunay_.sides[side].from]; }

  /// Gives points to those corners of the rectangle that the face may hold, and returns its aspect.
  double add_corners() {
    traced_ = static_cast<uint32_t>(points_.size());
    uint32_t shared = kNone;
    for (const auto& end : {std::array{0, 0}, std::array{1, 0}, std::array{1, 1}, std::array{0, 1}}) {
      const Uv uv{trim_.ends[0][end[0]], trim_.ends[1][end[1]]};
      const std::array own{trim_.borders[0][end[0]], trim_.borders[1][end[1]]};
      const int axis = own[0] == Border::kPole ? 0 : 1;
      if (own[0] == Border::kOutside || own[1] == Border::kOutside) {
        point_of_site_.push_back(kNone);
      } else if (own[axis] == Border::kPole) {
        point_of_site_.push_back(trim_.add_pole(axis, end[axis], uv));
      } else {
        point_of_site_.push_back(shared = shared == kNone ? trim_.add_point(place_at(uv))
                                                          : trim_.add_copy(shared, uv));
      }
    }
    return aspect_of(trim_, tolerance_);
  }

  /// Returns its site, which may be that of another point.
  uint32_t insert(uint32_t point, uint32_t start) {
    const Site site = site_at(points_[point].uv);
    const uint32_t number = delaunay_.insert(site, delaunay_.locate(site, start));
    if (number == point_of_site_.size()) point_of_site_.push_back(point);
    uint32_t& holder = point_of_site_[number];
    if (holder == kNone) holder = point;
    points_[holder].free_axis = std::max(points_[holder].free_axis, points_[point].free_axis);
    box_.extend(points_[point].foot);
    return number;
  }

  void insert_chords() {
    // Coarse to fine, each by a walk from a neighbour, since in their own order they would take many flips.
    std::vector<uint32_t> sites(traced_, kNone);
    std::vector<bool> is_used(traced_);
    for (const Trim::Chord& chord : trim_.chords) is_used[chord.from] = is_used[chord.to] = true;
    uint32_t last = 0;
    for (uint32_t stride = std::bit_floor(traced_); stride > 0; stride /= 2) {
      for (uint32_t i = stride - 1; i < traced_; i += 2 * stride) {
        if (i >= stride && sites[i - stride] != kNone) last = sites[i - stride];
        if (is_used[i]) last = sites[i] = insert(i, delaunay_.side_at[last]);
      }
    }
    for (const auto [from, to, sense] : trim_.chords) {
      if (sites[from] != sites[to]) delaunay_.constrain(sites[from], sites[to], sense);
      const uint32_t held_from = point_of_site_[sites[from]], held_to = point_of_site_[sites[to]];
      if (sense == 0 || (held_from == from && held_to == to)) continue;
      for (Triangle sliver : {Triangle{from, to, held_to}, Triangle{from, held_to, held_from}}) {
        if (sense < 0) reverse_winding(sliver);
        trim_.slivers.push_back(sliver);
      }
    }
    for (const auto& [site, from, to, share] : delaunay_.crossings) {
      point_of_site_.push_back(trim_.add_point_between(point_of_site_[from], point_of_site_[to], share,
                                                       uv_at(delaunay_.sites[site])));
    }
    for (const auto [a, b, c] : delaunay_.slivers)
      trim_.slivers.push_back({point_of_site_[a], point_of_site_[b], point_of_site_[c]});
  }

  /// The border that a side with no twin is on: its parameter, and which end of that.
  std::pair<int, int> border_of(uint32_t side) const {
    const Site from = delaunay_.sites[delaunay_.sides[side].from],
               to = delaunay_.sites[delaunay_.sides[next_side(side)].from];
    const int axis = from[0] == to[0] ? 0 : 1;
    return {axis, from[axis] == 0 ? 0 : 1};
  }

  /// By parity from outside, since files often wind a loop the wrong way. Only a closed surface has no
  /// outside.
  void find_inside() {
    if (std::ranges::count(std::span(point_of_site_).first(4), kNone) > 0) {
      delaunay_.fill(triangle_outside(), false);
    } else {
      delaunay_.fill(0, true);
      if (!is_inside_likely()) delaunay_.fill(0, false);
    }
    for (uint32_t side = 0; side < delaunay_.sides.size(); ++side) {
      if (delaunay_.is_inside[side / 3] != 0 && point_of(side) == kNone)
        throw Error("its edges do not enclose it");
    }
  }

  /// A seam has the face on both sides. Without one, most of the edges must have it on their left.
  bool is_inside_likely() const {
    double by_seams = 0, by_winding = 0;
    for (uint32_t side = 0; side < delaunay_.sides.size(); ++side) {
      const Delaunay::Side& own = delaunay_.sides[side];
      if (!own.is_fixed) continue;
      const double span = length(points_[point_of(next_side(side))].foot - points_[point_of(side)].foot);
      (own.sense == 0 ? by_seams : by_winding) +=
          (own.sense < 0) == (delaunay_.is_inside[side / 3] != 0) ? -span : span;
    }
    // Edges that only graze each other also leave a short stretch with no sense.
    return (std::abs(by_seams) > tolerance_.coarsest() / 64 ? by_seams : by_winding) >= 0;
  }

  uint32_t triangle_outside() const {
    for (uint32_t side = 0;; ++side) {
      if (delaunay_.sides[side].twin != kNone) continue;
      const auto [axis, end] = border_of(side);
      if (trim_.borders[axis][end] == Border::kOutside) return side / 3;
    }
  }

  /// Both sides of a cut take the same vertices, and refining leaves them alone.
  void divide_cut(int axis) {
    if (trim_.borders[axis][0] != Border::kCut) return;
    std::vector<std::pair<uint32_t, uint32_t>> pending;
    for (uint32_t side = 0; side < delaunay_.sides.size(); ++side) {
      if (delaunay_.sides[side].twin == kNone && delaunay_.is_inside[side / 3] != 0 &&
          border_of(side) == std::pair(axis, 0))
        pending.emplace_back(point_of(side), point_of(next_side(side)));
    }
    std::array<uint32_t, 2> last{};
    for (size_t i = 0; i < pending.size(); ++i) {
      const auto [from, to] = pending[i];
      const std::optional<Place> middle = place_to_split(from, to, /*is_cut=*/true);
      if (!middle) continue;
      Uv across = middle->uv;
      across[axis] = trim_.ends[axis][1];
      const uint32_t own = trim_.add_point(*middle);
      last = {insert(own, delaunay_.side_at[last[0]]),
              insert(trim_.add_copy(own, across), delaunay_.side_at[last[1]])};
      pending.insert(pending.end(), {{from, own}, {own, to}});
      tolerance_.cover(length(box_.size()));
    }
  }

  /// The middle of a side that does not follow the surface well enough.
  std::optional<Place> place_to_split(uint32_t from, uint32_t to, bool is_cut = false) const {
    constexpr int32_t kLeastSteps = 64;
    if (points_.size() > most_points_) throw Error("its surface is too intricate to follow");
    const FacePoint &a = points_[from], &b = points_[to];
    const Site one = site_at(a.uv), other = site_at(b.uv);
    if (std::abs(one[0] - other[0]) + std::abs(one[1] - other[1]) < kLeastSteps) return std::nullopt;
    if (a.free_axis >= 0 && a.vertex == b.vertex) return std::nullopt;
    const Uv uv = halfway(a.uv, b.uv);
    Uv tested = uv;
    if (a.free_axis >= 0) tested[a.free_axis] = b.uv[a.free_axis];
    if (b.free_axis >= 0) tested[b.free_axis] = a.uv[b.free_axis];
    const Place middle = place_at(tested);
    if (!strays(a, b, middle, is_cut)) return std::nullopt;
    return tested == uv ? middle : place_at(uv);
  }

  bool strays(const FacePoint& a, const FacePoint& b, const Place& middle, bool is_cut) const {
    const Vec3d chord = b.foot - a.foot, center = (a.foot + b.foot) * 0.5, off = middle.jet.point - center;
    const Vec3d normal = normalize(middle.jet.area_vector());
    const double error = tolerance_.between(a.foot, b.foot), span = length(chord);
    const double aside = span > 0 ? length(cross(off, chord)) / span : length(off);
    // Within the surface too, a side must keep near its chord, or triangles could fold over.
    if (aside > error && (is_cut || aside > 0.2 * span)) return true;
    double sag = std::abs(dot(off, normal)), least_cosine = 1;
    if (aside > error && sag <= error) {
      // The surface may fall away beside it, as at the top of a torus.
      const Uv step = middle.jet.step_to(center);
      sag = std::abs(dot(
          jet_at(trim_.surface, {middle.uv[0] + step[0], middle.uv[1] + step[1]}).point - center, normal));
    }
    if (a.free_axis < 0 && b.free_axis < 0) {
      // The greatest height of an S with these slopes at its ends.
      sag = std::max(sag, 0.048 * std::abs(dot(a.normal + b.normal, chord)));
      least_cosine = std::min(dot(a.normal, normal), dot(b.normal, normal));
    }
    return sag > error || (sag > error / 4 && least_cosine < 1 - square(kGreatestTurn / 2) / 2);
  }

  /// Unless that would put it outside, on an edge or on another point.
  bool insert_inside(const Place& place, uint32_t triangle) {
    const Site site = site_at(place.uv);
    if (delaunay_.is_inside[triangle] == 0) return false;
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      if (delaunay_.sites[delaunay_.sides[side].from] == site) return false;
    }
    const uint32_t under = delaunay_.side_under(site, triangle);
    if (under != kNone && (delaunay_.sides[under].is_fixed || delaunay_.sides[under].twin == kNone))
      return false;
    insert(trim_.add_point(place), 3 * triangle);
    return true;
  }

  /// In rounds, so that the whole face gets finer together.
  void refine() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      tolerance_.cover(box_.empty() ? 0 : length(box_.size()));
      for (uint32_t side = 0, count = delaunay_.sides.size(); side < count; ++side) {
        Delaunay::Side& own = delaunay_.sides[side];
        if (own.is_marked || own.is_fixed || own.twin == kNone || delaunay_.is_inside[side / 3] == 0)
          continue;
        own.is_marked = delaunay_.sides[own.twin].is_marked = true;
        if (const std::optional<Place> middle = place_to_split(point_of(side), point_of(next_side(side))))
          has_changed |= insert_inside(*middle, delaunay_.locate(site_at(middle->uv), side));
      }
    }
  }

  bool add_bumps(const SplineSurface& spline) {
    bool has_changed = false;
    uint32_t triangle = 0;
    std::span<const Place> samples = samples_.of(spline);
    if (trim_.borders[0][0] != Border::kCut) {
      const auto from = [&](double u) {
        return std::ranges::lower_bound(samples, u, {}, [](const Place& place) { return place.uv[0]; });
      };
      samples = {from(trim_.ends[0][0]), from(trim_.ends[0][1])};
    }
    for (Place place : samples) {
      bool is_within = true;
      for (int axis = 0; axis < 2; ++axis) {
        const auto [low, high] = trim_.ends[axis];
        double& t = place.uv[axis];
        if (trim_.borders[axis][0] == Border::kCut) t -= (high - low) * std::floor((t - low) / (high - low));
        is_within = is_within && t > low && t < high;
      }
      if (!is_within) continue;
      triangle = delaunay_.locate(site_at(place.uv), 3 * triangle);
      if (delaunay_.is_inside[triangle] == 0) continue;
      const auto foot = [&](uint32_t corner) { return points_[point_of(3 * triangle + corner)].foot; };
      const double height =
          std::abs(dot(place.jet.point - foot(0), normalize(cross(foot(1) - foot(0), foot(2) - foot(0)))));
      if (height > 1.5 * tolerance_.between(place.jet.point, place.jet.point))
        has_changed |= insert_inside(place, triangle);
    }
    return has_changed;
  }

  /// The means over a triangle of the surface's point and of its stretch, by a rule that is exact for
  /// quadratics.
  std::pair<Vec3d, double> means_over(const Triangle& triangle) const {
    const FacePoint &a = points_[triangle[0]], &b = points_[triangle[1]], &c = points_[triangle[2]];
    const Jet middle =
        jet_at(trim_.surface, {(a.uv[0] + b.uv[0] + c.uv[0]) / 3, (a.uv[1] + b.uv[1] + c.uv[1]) / 3});
    return {middle.point * 0.75 + (a.foot + b.foot + c.foot) / 12,
            0.75 * length(middle.area_vector()) + (a.stretch + b.stretch + c.stretch) / 12};
  }

  double area_in_parameters(const Triangle& triangle) const {
    const Uv a = points_[triangle[0]].uv, b = points_[triangle[1]].uv, c = points_[triangle[2]].uv;
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }

  double volume_over(const Triangle& triangle, Vec3d mean_point) const {
    const Vec3d a = points_[triangle[0]].position, b = points_[triangle[1]].position,
                c = points_[triangle[2]].position;
    return dot(mean_point - (a + b + c) / 3, cross(b - a, c - a)) / 2;
  }

  /// Gives a corner at a pole the parameters and the normal of its own triangle.
  Triangle off_poles(Triangle triangle) {
    for (int k = 0; k < 3; ++k) {
      const int axis = points_[triangle[k]].free_axis;
      if (axis < 0) continue;
      const Uv opposite = halfway(points_[triangle[(k + 1) % 3]].uv, points_[triangle[(k + 2) % 3]].uv);
      Uv uv = opposite;
      uv[1 - axis] = mix(points_[triangle[k]].uv[1 - axis], opposite[1 - axis], 1e-4);
      triangle[k] = trim_.add_copy(triangle[k], uv);
    }
    return triangle;
  }

  FaceMesh finish() {
    FaceMesh mesh;
    mesh.area = trim_.rim_area;
    const auto has_area = [&](const Triangle& triangle) {
      const uint32_t a = points_[triangle[0]].vertex, b = points_[triangle[1]].vertex,
                     c = points_[triangle[2]].vertex;
      return a != b && b != c && c != a;
    };
    mesh.triangles.reserve(delaunay_.is_inside.size() + trim_.slivers.size());
    for (uint32_t side = 0; side < delaunay_.sides.size(); side += 3) {
      if (delaunay_.is_inside[side / 3] == 0) continue;
      const Triangle triangle{point_of(side), point_of(side + 1), point_of(side + 2)};
      const auto [point, stretch] = means_over(triangle);
      mesh.area += area_in_parameters(triangle) * stretch;
      if (!has_area(triangle)) continue;
      const Triangle own = mesh.triangles.emplace_back(off_poles(triangle));
      mesh.extra_volume += volume_over(own, own == triangle ? point : means_over(own).first);
    }
    for (const Triangle& sliver : trim_.slivers) {
      // Its corners may be on both sides of a cut.
      const Uv uv = points_[sliver[2]].uv;
      if (has_area(sliver))
        mesh.triangles.push_back({trim_.add_copy(sliver[0], uv), trim_.add_copy(sliver[1], uv), sliver[2]});
    }
    mesh.is_exact = std::holds_alternative<Plane>(trim_.surface);
    const double rounding = mesh.is_exact ? rounding_error<float>(8) * length(box_.size()) : 0;
    mesh.corners.reserve(points_.size());
    for (const FacePoint& point : points_) {
      mesh.corners.push_back({point.vertex,
                              {static_cast<float>(point.uv[0]), static_cast<float>(point.uv[1])},
                              to_float(point.normal)});
      mesh.is_exact = mesh.is_exact && length(point.position - point.foot) <= rounding;
    }
    mesh.own_vertices = std::move(trim_.own_vertices);
    return mesh;
  }

  Trim trim_;
  std::vector<FacePoint>& points_;
  const SurfaceSamples& samples_;
  Tolerance tolerance_;
  /// How many points the trim came with.
  uint32_t traced_ = 0;
  size_t most_points_ = 0;
  /// kNone for a corner that is clear of the face.
  std::vector<uint32_t> point_of_site_;
  Bounds3d box_;
  Delaunay delaunay_;
};

}  // namespace

FaceMesh mesh_face(const MeshContext& context, const Face& face) {
  FaceMesh mesh = FaceMesher(context, face).mesh();
  if (face.is_reversed) mesh.reverse();
  return mesh;
}

void FaceMesh::reverse() {
  for (Triangle& triangle : triangles) reverse_winding(triangle);
  for (Corner& corner : corners) corner.normal = -corner.normal;
  extra_volume = -extra_volume;
}

}  // namespace raywright::brep
