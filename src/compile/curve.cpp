#include "compile/curve.h"

#include "math/stretch.h"

namespace raywright {
namespace {

/// At a cusp or a repeated point, no part is ever straight.
constexpr int kMostHalvings = 4;
/// Fewer segments than this are as quick to try one by one.
constexpr uint32_t kShortestRun = 3;

/// All within `radius` of the line from `start` to `end`.
struct Capsule {
  Vec3d start, end;
  double radius;
};

double greatest_radius(const Sweep& sweep) {
  const auto& [a, b, c, d] = sweep.terms;
  // Those of the Bézier controls.
  return std::max({std::abs(a.radius), std::abs(a.radius + b.radius / 3),
                   std::abs(a.radius + (2 * b.radius + c.radius) / 3),
                   std::abs(a.radius + b.radius + c.radius + d.radius)});
}

Capsule capsule_around(const Sweep& sweep) {
  // The centre is u (1 - u) times a blend of these two away from the chord.
  const Vec3d first = sweep.terms[2].center + sweep.terms[3].center;
  const Vec3d last = first + sweep.terms[3].center;
  return {sweep.terms[0].center, sweep.at(1).center,
          greatest_radius(sweep) + std::max(length(first), length(last)) / 4};
}

/// Whether few lines see it end on, which takes longer, or it is so fat that halving cannot help.
bool is_straight_enough(const Sweep& sweep) {
  constexpr double kLeastAgreement = 0.6;
  double least = kInfinityOf<double>;
  double most = 0;
  const std::array<Ball, 3> hull = sweep.velocity_hull();
  for (const Ball& a : hull) {
    for (const Ball& b : hull) {
      least = std::min(least, dot(a.center, b.center));
      most = std::max(most, dot(a.center, b.center));
    }
  }
  return least >= kLeastAgreement * most || most <= square(greatest_radius(sweep));
}

/// The seam goes on from the last segment's with no twist.
Vec3f seam_after(std::span<const CurveSegment> earlier, const Sweep& sweep) {
  const Vec3d chord = sweep.at(1).center - sweep.terms[0].center;
  const Vec3d axis = dot(chord, chord) > 0 ? normalize(chord) : Vec3d{0, 1, 0};
  if (!earlier.empty()) {
    const Vec3d last = normalize(earlier.back().seam_at(1));
    if (length(cross(last, axis)) > 0.5) return to_float(last);
  }
  return to_float(Frame<double>::around(axis).x);
}

CurveSegment segment_of(const Sweep& sweep, Vec3f seam) {
  const double radius = greatest_radius(sweep);
  const Ball first = sweep.acceleration(0);
  const Ball last = sweep.acceleration(1);
  const double bend = std::max(length(first.center), length(last.center)) +
                      std::max(std::abs(first.radius), std::abs(last.radius));
  double growth = 0;
  for (const Ball& velocity : sweep.velocity_hull()) growth = std::max(growth, std::abs(velocity.radius));
  // With half as much, the square of the distance to a ball, less that of its radius, is just convex in u.
  return {sweep, capsule_around(sweep).radius, 2 * (square(growth) + radius * bend), seam};
}

void add_segments(const Sweep& sweep, int halvings, std::vector<CurveSegment>& segments) {
  if (halvings == kMostHalvings || is_straight_enough(sweep)) {
    segments.push_back(segment_of(sweep, seam_after(segments, sweep)));
  } else {
    add_segments(sweep.part(0, 0.5), halvings + 1, segments);
    add_segments(sweep.part(0.5, 1), halvings + 1, segments);
  }
}

Capsule capsule_of(const CurveSegment& segment) {
  return {segment.sweep.terms[0].center, segment.sweep.at(1).center, segment.girth};
}

CurveBound bound_of(const Capsule& capsule, const CurveSegment& first) {
  const Vec3d start = capsule.start - first.sweep.terms[0].center, axis = capsule.end - capsule.start;
  const double sizes = max_component(abs(start) + abs(axis)) + capsule.radius;
  return {to_float(start), to_float(axis),
          static_cast<float>(capsule.radius + CurveBound::kRounding * sizes)};
}

Capsule capsule_over(std::span<const CurveSegment> segments) {
  Capsule all{capsule_of(segments.front()).start, capsule_of(segments.back()).end, 0};
  const Vec3d axis = all.end - all.start;
  for (const CurveSegment& segment : segments) {
    const Capsule own = capsule_of(segment);
    for (const Vec3d offset : {own.start - all.start, own.end - all.start}) {
      const double share =
          dot(axis, axis) > 0 ? std::clamp(dot(offset, axis) / dot(axis, axis), 0.0, 1.0) : 0;
      all.radius = std::max(all.radius, length(offset - axis * share) + own.radius);
    }
  }
  return all;
}

void add_runs_within(std::span<const CurveSegment> segments, uint32_t first, uint32_t end,
                     std::vector<CurveRun>& runs) {
  const uint32_t middle = (first + end) / 2;
  for (const auto& [from, to] : {std::pair(first, middle), std::pair(middle, end)}) {
    if (to - from < kShortestRun) continue;
    const size_t run = runs.size();
    runs.push_back(
        {bound_of(capsule_over(segments.subspan(from, to - from)), segments.front()), from, to, 0});
    add_runs_within(segments, from, to, runs);
    runs[run].end_run = static_cast<uint32_t>(runs.size());
  }
}

}  // namespace

const CurveView& compile_curve(const Curve& curve, Storage& storage) {
  std::vector<CurveSegment> segments;
  for (const Sweep& sweep : sweeps_of(curve)) add_segments(sweep, 0, segments);
  segments.shrink_to_fit();
  for (CurveSegment& segment : segments) segment.bound = bound_of(capsule_of(segment), segments.front());
  std::vector<CurveRun> runs;
  add_runs_within(segments, 0, static_cast<uint32_t>(segments.size()), runs);
  return storage.keep_one(CurveView{storage.keep(std::move(segments)), storage.keep(std::move(runs))});
}

void cover_curve(const CurveView& curve, const Transform& to_world, NodeRef shape,
                 std::vector<BvhCapsule>& capsules) {
  constexpr double kMostParts = 4;
  constexpr double kRadiiInPart = 8;
  const double stretch = greatest_stretch(to_world);
  for (const CurveSegment& segment : curve.segments) {
    const double radius = greatest_radius(segment.sweep);
    if (radius == 0) continue;
    const double size = length(capsule_of(segment).end - capsule_of(segment).start) + segment.girth - radius;
    const int parts =
        static_cast<int>(std::clamp(std::ceil(size / (kRadiiInPart * radius)), 1.0, kMostParts));
    for (int i = 0; i < parts; ++i) {
      const Capsule own = capsule_around(segment.sweep.part(1.0 * i / parts, (i + 1.0) / parts));
      const Vec3d start = to_world.point(own.start);
      const Vec3d end = to_world.point(own.end);
      const double reach = own.radius * stretch;
      const double rounding = rounding_error<float>(16) * (max_component(max(abs(start), abs(end))) + reach);
      capsules.push_back({to_float(start), to_float(end), static_cast<float>(reach + rounding), shape});
    }
  }
}

}  // namespace raywright
