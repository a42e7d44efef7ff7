// Seen from a line that is the z axis, the ball at u holds the stretch z ± sqrt(depth), where depth is
// radius² - x² - y². While depth stays positive, these stretches join into one passage, which begins and ends
// at their extremes. So crossing a tube is a search along u alone.
#include "kernel/shapes/curve.h"

#include <functional>

#include "kernel/shapes/solid_spans.h"
#include "math/polynomial.h"

namespace raywright {
namespace {

/// How far off the u of a passage's end can be. An extreme is flat, so the end itself errs by the square.
constexpr double kCurveResolution = 0x1p-22;

struct PassageEnd {
  double z, u;
};

/// Where the line is in a tube. It is empty until it is extended.
struct Passage {
  PassageEnd entry{kInfinityOf<double>, 0}, exit{-kInfinityOf<double>, 0};

  RW_KERNEL bool empty() const { return !(entry.z < exit.z); }

  /// Returns whether the line meets the ball at u.
  RW_KERNEL bool extend(const Sweep& seen, double u) {
    const auto [center, radius] = seen.at(u);
    const double depth = square(radius) - square(center.x) - square(center.y);
    if (!(depth > 0)) return false;
    const double half = std::sqrt(depth);
    if (center.z - half < entry.z) entry = {center.z - half, u};
    if (center.z + half > exit.z) exit = {center.z + half, u};
    return true;
  }
};

/// The depth and z at some u, with their derivatives. Those of the depth are halved.
struct Projected {
  double depth, depth_slope, depth_bend, z_slope, z_bend;

  RW_KERNEL Projected(const Sweep& seen, double u) {
    const auto product = [](const Ball& a, const Ball& b) {
      return a.radius * b.radius - a.center.x * b.center.x - a.center.y * b.center.y;
    };
    const Ball ball = seen.at(u);
    const Ball velocity = seen.velocity(u);
    const Ball acceleration = seen.acceleration(u);
    depth = product(ball, ball);
    depth_slope = product(ball, velocity);
    depth_bend = product(velocity, velocity) + product(ball, acceleration);
    z_slope = velocity.center.z;
    z_bend = acceleration.center.z;
  }

  /// Has the sign of the slope of sqrt(depth) + side * z. Where the line misses the ball, it points back.
  RW_KERNEL Dual<double> climb(double side) const {
    if (!(depth > 0)) return {depth_slope, depth_bend};
    const double half = std::sqrt(depth);
    return {depth_slope + side * z_slope * half,
            depth_bend + side * (z_bend * half + z_slope * depth_slope / half)};
  }

  /// How far on that is 0, if the tube were a straight cone.
  RW_KERNEL double step_to_end(double side) const {
    const double to_deepest = -depth_slope / depth_bend;
    const double deepest = depth + depth_slope * to_deepest;
    return to_deepest + side * z_slope * safe_sqrt(deepest / (depth_bend * (depth_bend - square(z_slope))));
  }
};

RW_KERNEL bool is_seen_sideways(const CurveSegment& segment, const Sweep& seen) {
  const std::array<Ball, 3> hull = seen.velocity_hull();
  double least = kInfinityOf<double>;
  for (size_t i = 0; i < hull.size(); ++i) {
    for (size_t j = i; j < hull.size(); ++j)
      least = std::min(least, hull[i].center.x * hull[j].center.x + hull[i].center.y * hull[j].center.y);
  }
  return least > segment.least_speed_squared;
}

/// Where the depth is greatest, seen sideways. Floats will do, which most GPUs are far quicker with: a peak
/// is flat, so its depth errs by the square of their rounding. They will not for the ends, which may lie
/// where the depth is below that rounding.
RW_KERNEL double peak_of(const Sweep& seen) {
  constexpr float kResolution = 0x1p-20F;
  const double scale = 1 / (std::abs(seen.terms[1].center.x) + std::abs(seen.terms[1].center.y));
  const auto term = [&](size_t i) {
    const auto& [center, radius] = seen.terms[i];
    return to_float(Vec3d{center.x, center.y, radius} * scale);
  };
  const Vec3f a = term(0), b = term(1), c = term(2), d = term(3);
  const auto slope = [&](float u) {
    const auto product = [](Vec3f one, Vec3f other) {
      return one.z * other.z - one.x * other.x - one.y * other.y;
    };
    const Vec3f ball = a + (b + (c + d * u) * u) * u, velocity = b + (c * 2 + d * (3 * u)) * u;
    return Dual<float>{product(ball, velocity),
                       product(velocity, velocity) + product(ball, c * 2 + d * (6 * u))};
  };
  const float rise = slope(0).value, fall = slope(1).value;
  if (rise > 0 && fall < 0) return bracketed_root(slope, 1, 0, rise / (rise - fall), kResolution);
  return rise > 0 ? 1 : 0;
}

/// Seen sideways, the depth has one peak, and the passage has one extreme of each kind near to it. One that
/// ends before `least_z`, as where a ray has just left the tube, is not worked out.
RW_KERNEL Passage only_passage(const Sweep& seen, double least_z) {
  const double peak = peak_of(seen);
  Passage passage;
  if (!passage.extend(seen, peak)) return passage;

  const Projected deepest(seen, peak);
  for (const double side : {1.0, -1.0}) {
    const auto climb = [&](double u) { return Projected(seen, u).climb(side); };
    const bool onwards = deepest.climb(side).value > 0;
    const double low = onwards ? peak : 0;
    const double high = onwards ? 1 : peak;
    double u = onwards ? 1 : 0;
    if ((climb(u).value > 0) != onwards) {
      u = bracketed_root(climb, high, low, std::clamp(peak + deepest.step_to_end(side), low, high),
                         kCurveResolution);
    }
    passage.extend(seen, u);
    if (passage.exit.z <= least_z) return {};
  }
  return passage;
}

/// For any view of any tube. Passages end at u = 0 or 1 or where (depth')² = 4 depth (z')², and between two
/// of them the depth has a minimum. Its maxima stand in for pairs of ends that are too close to tell apart.
template <typename Visit>
RW_KERNEL void for_each_passage(const Sweep& seen, const Visit& visit) {
  Polynomial<3> x, y, z, radius;
  for (size_t i = 0; i < seen.terms.size(); ++i) {
    x.terms[i] = seen.terms[i].center.x;
    y.terms[i] = seen.terms[i].center.y;
    z.terms[i] = 2 * seen.terms[i].center.z;
    radius.terms[i] = seen.terms[i].radius;
  }
  const Polynomial<6> depth = radius * radius - x * x - y * y;
  const Polynomial<5> slope = depth.derivative();
  Places<7> turns;
  turns.add(0);
  for (const double u : roots_of(slope)) turns.add(u);
  turns.add(1);
  if (std::none_of(turns.begin(), turns.end(), [&](double u) { return Projected(seen, u).depth > 0; }))
    return;

  Passage passage;
  const auto include = [&](double u) {
    if (passage.extend(seen, u) || passage.empty()) return;
    visit(passage);
    passage = {};
  };
  const Places<10> ends = roots_of(slope * slope - depth * (z.derivative() * z.derivative()));
  const double* end = ends.begin();
  for (const double turn : turns) {
    while (end != ends.end() && *end < turn) include(*end++);
    include(turn);
  }
  if (!passage.empty()) visit(passage);
}

/// How many faces each segment has.
RW_KERNEL uint32_t faces_per_segment(const CurveView& curve) {
  return kNone / static_cast<uint32_t>(curve.segments.size());
}

/// Unites the passages of one line through a curve's segments.
class CurveCrosser {
 public:
  RW_KERNEL CurveCrosser(const CurveView& curve, const Line& line)
      : curve_(curve),
        origin_(line.origin),
        inverse_speed_(1 / length(line.direction)),
        view_(Frame<double>::around(line.direction * inverse_speed_)) {}

  RW_KERNEL const SolidSpans& run(double t_min, double t_max) {
    t_min_ = t_min;
    t_max_ = t_max;
    united_->clear();
    size_t next_run = 0;
    for (uint32_t segment = 0; segment < curve_.segments.size();) {
      if (next_run == curve_.runs.size() || curve_.runs[next_run].first_segment != segment) {
        cross(segment++);
      } else if (const CurveRun& run = curve_.runs[next_run++]; !may_meet(run.bound)) {
        segment = run.end_segment;
        next_run = run.end_run;
      }
    }
    return *united_;
  }

 private:
  /// Floats will do, with a margin for their rounding. What overflows may meet it.
  RW_KERNEL bool may_meet(const CurveBound& bound) const {
    const Vec3f start = rough_view_.to_local(bound.start - rough_origin_);
    const Vec3f axis = rough_view_.to_local(bound.axis);
    const float reach = bound.radius + margin_;
    const float share = -(start.x * axis.x + start.y * axis.y) /
                        std::max(square(axis.x) + square(axis.y), std::numeric_limits<float>::min());
    const Vec3f nearest = start + axis * std::clamp(share, 0.0F, 1.0F);
    if (square(nearest.x) + square(nearest.y) > square(reach)) return false;
    return !((start.z + std::max(axis.z, 0.0F) + reach) * inverse_speed_ < t_min_ ||
             (start.z + std::min(axis.z, 0.0F) - reach) * inverse_speed_ >
                 std::min(t_max_, united_->horizon));
  }

  RW_KERNEL void cross(uint32_t number) {
    const CurveSegment& segment = curve_.segments[number];
    if (!may_meet(segment.bound)) return;
    Sweep seen = segment.sweep;
    seen.terms[0].center -= origin_;
    for (Ball& term : seen.terms) term.center = view_.to_local(term.center);
    if (!is_seen_sideways(segment, seen)) {
      for_each_passage(seen, [&](const Passage& passage) { unite(passage, number); });
    } else if (const Passage passage = only_passage(seen, t_min_ / inverse_speed_); !passage.empty()) {
      unite(passage, number);
    }
  }

  RW_KERNEL void unite(const Passage& passage, uint32_t segment) {
    if (passage.exit.z * inverse_speed_ <= t_min_) return;
    const uint32_t faces = faces_per_segment(curve_);
    const auto crossing = [&](PassageEnd end, bool entering) {
      const uint32_t face = segment * faces + static_cast<uint32_t>(end.u * (faces - 1));
      return Crossing{end.z * inverse_speed_, face, entering, false, 0, 0};
    };
    const bool first = united_->empty();
    SolidSpans own;
    SolidSpans& spans = first ? *united_ : own;
    spans.clear();
    spans.starts_inside = passage.entry.z * inverse_speed_ <= t_min_;
    if (!spans.starts_inside) spans.crossings[spans.count++] = crossing(passage.entry, true);
    spans.crossings[spans.count++] = crossing(passage.exit, false);
    if (first) return;
    combine(*united_, own, std::logical_or(), *spare_);
    std::swap(united_, spare_);
  }

  const CurveView& curve_;
  Vec3d origin_;
  double inverse_speed_;
  Frame<double> view_;
  Frame<float> rough_view_{to_float(view_.x), to_float(view_.y), to_float(view_.z)};
  Vec3f rough_origin_ = to_float(origin_ - curve_.segments[0].sweep.terms[0].center);
  float margin_ = CurveBound::kRounding * max_component(abs(rough_origin_));
  double t_min_ = 0, t_max_ = 0;
  std::array<SolidSpans, 2> room_;
  SolidSpans* united_ = room_.data();
  SolidSpans* spare_ = room_.data() + 1;
};

/// Near `u`, the ball that the point lies deepest in. Steps that would make it worse are not taken.
RW_KERNEL double touching_ball(const Sweep& sweep, Vec3d point, double u) {
  constexpr int kSteps = 3;
  const auto product = [](const Ball& a, const Ball& b) {
    return dot(a.center, b.center) - a.radius * b.radius;
  };
  Ball ball = sweep.at(u) - Ball{point};
  for (int i = 0; i < kSteps; ++i) {
    const Ball velocity = sweep.velocity(u);
    const double bend = product(velocity, velocity) + product(ball, sweep.acceleration(u));
    const double next = std::clamp(u - product(ball, velocity) / bend, 0.0, 1.0);
    const Ball moved = sweep.at(next) - Ball{point};
    if (!(product(moved, moved) < product(ball, ball))) break;
    u = next;
    ball = moved;
  }
  return u;
}

}  // namespace

RW_KERNEL_CALL void find_crossings(const CurveView* curve, const Line& line, CrossingList& list) {
  CurveCrosser crosser(*curve, line);
  for (double from = list.t_min; from < list.t_max && !list.full();) {
    const SolidSpans& spans = crosser.run(from, list.t_max);
    for (const Crossing& crossing : std::span(spans.crossings).first(spans.count)) {
      if (crossing.entering || !curve->is_hollow) list.add(crossing);
    }
    if (spans.horizon >= list.t_max) return;
    from = std::max(spans.horizon, std::nextafter(from, kInfinityOf<double>));
  }
}

RW_KERNEL_CALL LocalSurface local_surface(const CurveView* curve, Vec3d point, uint32_t face) {
  const uint32_t faces = faces_per_segment(*curve);
  const CurveSegment& segment = curve->segments[face / faces];
  const Sweep& sweep = segment.sweep;
  const double u = touching_ball(sweep, point, static_cast<double>(face % faces) / (faces - 1));
  const auto [center, radius] = sweep.at(u);
  const Vec3d seam = segment.seam_at(u);
  const Vec3d outwards = point != center ? point - center : to_double(segment.seam);

  const Vec3d along = sweep.velocity(u).center;
  const double sine = dot(cross(seam, outwards), along);
  const double cosine = dot(seam, outwards) * length(along);
  const double size = std::max(std::abs(sine) + std::abs(cosine), std::numeric_limits<double>::min());
  const float around = turns_of(static_cast<float>(-sine / size), static_cast<float>(-cosine / size)) + 0.5F;

  // A search may settle for a ball this far from the best one, which then sticks out a little.
  const double slip = kCurveResolution * (length(sweep.at(1).center - sweep.terms[0].center) + segment.girth);
  return {outwards,
          {mix(sweep.from, sweep.to, static_cast<float>(u)), around},
          2 * std::abs(length(point - center) - std::abs(radius)) + square(slip) / (std::abs(radius) + slip),
          Vec3f::all(1),
          along != Vec3d{} ? to_float(normalize(along)) : Vec3f{}};
}

}  // namespace raywright
