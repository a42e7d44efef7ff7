#include "compile/tessellation/tube.h"

#include "compile/curve.h"
#include "compile/tessellation/sheet.h"

namespace raywright {
namespace {

/// Where one of a curve's balls touches the tube.
struct TubeRing {
  Ball ball;
  /// z runs along the curve, and x to the seam.
  Frame<double> axes;
  /// The angle from straight back along the curve to the ring, in turns.
  double opening;
  double share;

  SheetPoint at(double turns) const {
    const Vec2d tilt = sphere_ring(2 * opening);
    const Vec2d around = round_by(turns) * tilt.x;
    const Vec3d normal = axes.to_world({around.x, around.y, tilt.y});
    return {ball.center + normal * ball.radius, normal, {share, turns}};
  }
};

TubeRing ring_at(const CurveSegment& segment, double u) {
  const Sweep& sweep = segment.sweep;
  // A curve that stops at a repeated point still has a direction just beside it.
  const Ball velocity = sweep.velocity(mix(0x1p-16, 1 - 0x1p-16, u));
  const double speed = length(velocity.center);
  const Vec3d along = speed > 0 ? velocity.center / speed : Vec3d{0, 1, 0};
  const Vec3d side = normalize(cross(along, to_double(segment.seam)));
  const double growth = speed > 0 ? std::clamp(velocity.radius / speed, -1.0, 1.0) : 0;
  const Ball ball = sweep.at(u);
  return {{ball.center, std::abs(ball.radius)},
          is_finite(side) ? Frame<double>{cross(side, along), side, along} : Frame<double>::around(along),
          std::acos(growth) / kFullTurn,
          mix<double>(sweep.from, sweep.to, u)};
}

/// A chord is off by an eighth of the acceleration at most, and the outside of a bend by more.
int steps_along(const CurveSegment& segment, double error) {
  constexpr double kMostSteps = 256;
  const auto bend = [&](double u) {
    const Ball acceleration = segment.sweep.acceleration(u);
    return length(acceleration.center) + std::abs(acceleration.radius);
  };
  const TubeRing first = ring_at(segment, 0);
  const TubeRing last = ring_at(segment, 1);
  const double swing =
      std::max(first.ball.radius, last.ball.radius) * square(length(last.axes.z - first.axes.z));
  const double steps = std::ceil(std::sqrt((std::max(bend(0), bend(1)) + swing) / (8 * error)));
  return static_cast<int>(std::clamp(steps, 1.0, kMostSteps));
}

/// Whether one segment's last ring can serve as the next one's first.
bool runs_on(const TubeRing& last, const TubeRing& first, double error) {
  constexpr double kSlightestKink = 0.01;
  return length(first.axes.z - last.axes.z) < kSlightestKink &&
         length(first.axes.x - last.axes.x) < kSlightestKink &&
         length(first.at(0).position - last.at(0).position) < error;
}

void add_tube(std::span<const TubeRing> body, double error, SheetBuilder& builder) {
  const double radius =
      std::ranges::max(body, {}, [](const TubeRing& ring) { return ring.ball.radius; }).ball.radius;
  const int sides = std::max(sides_for(radius, error), 3);
  std::vector<TubeRing> rings;
  // Round the end's ball to its pole, which is at an opening of 0 or a half.
  const auto add_cap = [&](const TubeRing& end, double pole) {
    if (end.ball.radius == 0) return;
    const auto steps = static_cast<int>(std::ceil(std::abs(pole - end.opening) * sides));
    for (int i = 0; i < steps; ++i)
      rings.emplace_back(end).opening = mix(pole, end.opening, static_cast<double>(i) / steps);
  };
  add_cap(body.front(), 0);
  rings.insert(rings.end(), body.begin(), body.end());
  const auto last_cap = std::ssize(rings);
  add_cap(body.back(), 0.5);
  std::reverse(rings.begin() + last_cap, rings.end());
  builder.add_sheet(rings.size(), sides + 1, [&](size_t row, size_t column) {
    return rings[row].at(static_cast<double>(column) / sides);
  });
}

}  // namespace

Mesh tube_mesh(const Curve& curve, double error) {
  Storage storage;
  SheetBuilder builder;
  std::vector<TubeRing> rings;
  for (const CurveSegment& segment : compile_curve(curve, storage).segments) {
    const TubeRing first = ring_at(segment, 0);
    if (!rings.empty() && !runs_on(rings.back(), first, error)) {
      add_tube(rings, error / 2, builder);
      rings.clear();
    }
    if (rings.empty()) rings.push_back(first);
    const int steps = steps_along(segment, error / 2);
    for (int i = 1; i <= steps; ++i) rings.push_back(ring_at(segment, static_cast<double>(i) / steps));
  }
  if (!rings.empty()) add_tube(rings, error / 2, builder);
  return builder.finish();
}

}  // namespace raywright
