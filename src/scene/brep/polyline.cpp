#include "scene/brep/polyline.h"

#include "base/error.h"

namespace raywright::brep {
namespace {

/// However small a circle is, it has this many chords.
constexpr int kFewestInCircle = 12;
/// A little more than the sag of such a chord over its length.
constexpr double kGreatestBulge = 0.07;

double distance_to_chord(Vec3d point, Vec3d from, Vec3d to) {
  const Vec3d chord = to - from;
  const double share = dot(chord, chord) > 0 ? dot(point - from, chord) / dot(chord, chord) : 0;
  return length(point - from - chord * std::clamp(share, 0.0, 1.0));
}

class CurveDivider {
 public:
  CurveDivider(const EdgeCurve& curve, const Tolerance& tolerance, Polyline& result)
      : curve_(curve), spline_(std::get_if<SplineCurve>(&curve)), tolerance_(tolerance), result_(result) {}

  /// Adds the start of each chord.
  void divide(double from, double to, int parts) {
    PolylinePoint start{point_at(from), from};
    for (int i = 1; i <= parts; ++i) {
      const double t = mix(from, to, static_cast<double>(i) / parts);
      const PolylinePoint end{point_at(t), t};
      start.middle = point_at((start.t + t) / 2);
      if (const int more = parts_for(start, end); more > 1) {
        divide(start.t, t, more);
      } else {
        result_.push_back(start);
      }
      start = end;
    }
  }

 private:
  Vec3d point_at(double t) const { return jet_at(curve_, t).point; }

  int parts_for(const PolylinePoint& from, const PolylinePoint& to) const {
    constexpr size_t kMostPoints = 1 << 20;
    constexpr double kMostParts = 8;
    // The rest is left for the triangles that span two edges.
    constexpr double kShareOfTolerance = 0.7;
    if (result_.size() > kMostPoints) throw Error("an edge is too intricate to follow");
    if (!(std::abs(to.t - from.t) > 1e-9 * std::max(std::abs(from.t), 1e-3))) return 1;
    double sag = distance_to_chord(from.middle, from.position, to.position);
    const int probes = probes_between(from.t, to.t);
    for (int i = 0; i < probes; ++i)
      sag = std::max(sag, distance_to_chord(point_at(mix(from.t, to.t, (i + 0.5) / probes)), from.position,
                                            to.position));
    const double error = kShareOfTolerance * tolerance_.between(from.position, to.position);
    double parts = std::sqrt(sag / error);
    if (sag > error / 64)
      parts = std::max(parts, sag / (kGreatestBulge * length(to.position - from.position)));
    return parts > 1 ? static_cast<int>(std::min(std::ceil(parts), kMostParts)) : 1;
  }

  /// A conic is farthest from its chord at the middle, but a spline may wind in each span.
  int probes_between(double from, double to) const {
    if (spline_ == nullptr) return 0;
    const Basis basis = spline_->basis();
    const bool wraps = std::max(from, to) > basis.last() || std::min(from, to) < basis.first();
    const size_t knots =
        wraps ? basis.count() : basis.span_of(std::max(from, to)) - basis.span_of(std::min(from, to));
    return 2 + static_cast<int>(knots);
  }

  const EdgeCurve& curve_;
  const SplineCurve* spline_;
  const Tolerance& tolerance_;
  Polyline& result_;
};

/// The parameters of the edge's ends, and of its corners between them.
std::vector<double> corners_of(const Edge& edge) {
  const auto [from, to] = edge.ends;
  std::vector<double> corners{from};
  const auto* spline = std::get_if<SplineCurve>(&edge.curve);
  if (spline == nullptr) return {from, to};
  const std::vector<double>& knots = spline->knots;
  const double period = spline->basis().last() - spline->basis().first(), margin = 1e-6 * std::abs(to - from);
  // A spline can turn at once only at a knot that is repeated as often as its degree.
  for (size_t i = 1; i < spline->controls.size(); ++i) {
    if (knots[i] != knots[i + spline->degree - 1]) continue;
    for (const double t : {knots[i], knots[i] + period}) {
      if (t < std::min(from, to) + margin || t > std::max(from, to) - margin) continue;
      if (dot(normalize(spline->at(t - margin).slope), normalize(spline->at(t + margin).slope)) < 0.9999)
        corners.push_back(t);
    }
  }
  std::ranges::sort(corners, {}, [&](double t) { return std::abs(t - edge.ends[0]); });
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  corners.push_back(to);
  return corners;
}

}  // namespace

Polyline polyline_of(const Body& body, const Edge& edge, const Tolerance& tolerance, int fewest) {
  const auto [from, to] = edge.ends;
  const bool is_loop = edge.vertices[0] == edge.vertices[1];
  if (const auto* spline = std::get_if<SplineCurve>(&edge.curve); spline != nullptr && is_loop) {
    fewest = spline->rough_length() > 1e-3 * tolerance.coarsest() ? kFewestInCircle / 2 : 1;
  } else if (spline == nullptr && std::get<Conic>(edge.curve).kind == Conic::Kind::kEllipse) {
    fewest =
        std::max(fewest, static_cast<int>(std::ceil(std::abs(to - from) / radians(360.1) * kFewestInCircle)));
  } else if (is_loop) {
    fewest = 1;
  }
  Polyline polyline;
  CurveDivider divider(edge.curve, tolerance, polyline);
  const std::vector<double> corners = corners_of(edge);
  const auto stretches = static_cast<int>(corners.size()) - 1;
  for (int i = 0; i < stretches; ++i)
    divider.divide(corners[i], corners[i + 1], (fewest + stretches - 1) / stretches);
  polyline.front().position = body.vertices[edge.vertices[0]];
  polyline.front().vertex = edge.vertices[0];
  polyline.push_back({body.vertices[edge.vertices[1]], to, {}, edge.vertices[1]});
  return polyline;
}

}  // namespace raywright::brep
