#include "compile/tessellation/parametric.h"

#include "compile/curve.h"
#include "kernel/shapes/flat.h"
#include "kernel/shapes/quadric.h"
#include "math/stretch.h"

namespace raywright {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

struct SheetPoint {
  Vec3d position, normal;
  Vec2d uv;
};

/// Its cosine and sine, with the same bits for 0 and 1, so that seams close.
Vec2d round_by(double turns) {
  const double angle = kFullTurn * (turns - std::floor(turns));
  return {std::cos(angle), std::sin(angle)};
}

/// The inverse of `longitude`.
Vec3d revolved(Vec2d radius_and_height, double turns) {
  const Vec2d around = round_by(turns) * -radius_and_height.x;
  return {around.y, radius_and_height.y, around.x};
}

/// How many chords a circle needs.
int sides_for(double radius, double error) {
  return static_cast<int>(std::ceil(std::numbers::pi * std::sqrt(radius / (2 * error))));
}

/// A multiple of four reaches as far along each axis as the circle does.
int even_sides_for(double radius, double error) {
  return std::max(8, (sides_for(radius, error) + 3) / 4 * 4);
}

std::vector<double> even_steps(int count) {
  std::vector<double> steps(count + 1);
  for (int i = 0; i <= count; ++i) steps[i] = static_cast<double>(i) / count;
  return steps;
}

/// Seams, poles and sharp edges have several vertices at one place, each with its own normal and coordinates.
class SheetBuilder {
 public:
  /// Seen from outside, columns run to the right and rows upwards. A quad that touches a pole is a triangle.
  template <typename PointAt>
  void add_sheet(size_t rows, size_t columns, const PointAt& point_at) {
    const size_t first = mesh_.positions.size();
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) add_point(point_at(row, column));
    }
    for (size_t row = 0; row + 1 < rows; ++row) {
      for (size_t column = 0; column + 1 < columns; ++column) {
        const size_t low = first + row * columns + column;
        add_quad({low, low + 1, low + columns + 1, low + columns});
      }
    }
  }

  /// Anticlockwise, on one face of a flat-sided shape.
  template <typename Kind>
  void add_polygon(std::span<const Vec3d> outline, Kind shape, uint32_t face) {
    for (const Vec3d position : outline) {
      mesh_.corners.push_back(static_cast<uint32_t>(mesh_.positions.size()));
      add_point(point_on(shape, position, face));
    }
    end_face();
  }

  template <typename Kind>
  static SheetPoint point_on(Kind shape, Vec3d position, uint32_t face) {
    const LocalSurface surface = local_surface(shape, position, face);
    return {position, surface.normal, {surface.uv.x, surface.uv.y}};
  }

  /// A copy has no room to spare.
  Mesh finish() const { return mesh_; }

 private:
  void add_point(const SheetPoint& point) {
    mesh_.positions.push_back(point.position);
    mesh_.normals.values.push_back(to_float(normalize(point.normal)));
    mesh_.uvs.values.push_back({static_cast<float>(point.uv.x), static_cast<float>(point.uv.y)});
  }

  void add_quad(const std::array<size_t, 4>& corners) {
    const size_t start = mesh_.corners.size();
    for (size_t i = 0; i < 4; ++i) {
      if (mesh_.positions[corners[i]] != mesh_.positions[corners[(i + 1) % 4]])
        mesh_.corners.push_back(static_cast<uint32_t>(corners[i]));
    }
    if (mesh_.corners.size() < start + 3) return mesh_.corners.resize(start);
    end_face();
  }

  void end_face() {
    if (mesh_.face_starts.empty()) mesh_.face_starts.push_back(0);
    mesh_.face_starts.push_back(static_cast<uint32_t>(mesh_.corners.size()));
  }

  Mesh mesh_;
};

/// Anticlockwise from above.
std::vector<Vec3d> rim(double radius, double height, std::span<const double> around) {
  std::vector<Vec3d> outline;
  for (const double turns : around.first(around.size() - 1))
    outline.push_back(revolved({radius, height}, turns));
  return outline;
}

/// The radius and height of a sphere's ring, from 0 at the bottom to 1 at the top.
Vec2d sphere_ring(double up) {
  const Vec2d from_below = round_by(up / 2);
  return {up == 1 ? 0 : from_below.y, -from_below.x};
}

Mesh sphere_through(std::span<const double> up, std::span<const double> around) {
  SheetBuilder builder;
  builder.add_sheet(up.size(), around.size(), [&](size_t row, size_t column) {
    const Vec3d position = revolved(sphere_ring(up[row]), around[column]);
    return SheetPoint{position, position, {around[column], up[row]}};
  });
  return builder.finish();
}

/// From 0 to 1, each about as far from the last as `step_at` that one says.
template <typename StepAt>
std::vector<double> graded_steps(const StepAt& step_at) {
  std::vector<double> steps{0};
  while (steps.back() < 1) steps.push_back(std::min(steps.back() + step_at(steps.back()), 1.0));
  return steps;
}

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

Mesh parametric_mesh(Sphere /*sphere*/, double error) {
  const int sides = even_sides_for(1, error / 2);
  return sphere_through(even_steps(sides / 2), even_steps(sides));
}

Mesh graded_sphere_mesh(const Transform& to_world, const Viewpoint& viewpoint, double pixels) {
  // These keep it to about half a million quads, whatever the lens.
  constexpr double kLeastAngle = 2e-5;
  constexpr double kLeastError = 0x1p-26;
  constexpr double kLongestStep = 1.0 / 32;
  constexpr double kShareOfHeight = 0.02;
  const double shrink = 1 / greatest_stretch(to_world);
  const Vec3d eye = to_world.inverse().point(viewpoint.eye);
  // In turns. A square with sides of this length is off by the error that is allowed there.
  const auto step_at = [&](Vec3d point) {
    const double distance = length(to_world.point(point) - viewpoint.eye);
    const double error =
        pixels * viewpoint.pixel_size + std::max(pixels * viewpoint.pixel_angle, kLeastAngle) * distance;
    // Seen at a slant, a surface that is a little too low is much too far.
    const double height = std::max(std::abs(dot(eye, point) - 1), std::abs(length(eye) - 1) / 4);
    const double allowed = std::min(error * shrink, kShareOfHeight * pixels * height);
    return 2 * std::sqrt(std::max(kLeastError, allowed)) / kFullTurn;
  };
  const double nearest = is_finite(eye) ? std::atan2(-eye.x, -eye.z) / kFullTurn : 0;
  const std::vector<double> up = graded_steps([&](double share) {
    return 2 * std::min(kLongestStep, step_at(revolved(sphere_ring(share), nearest)));
  });
  return sphere_through(up, graded_steps([&](double turns) {
                          double step = kLongestStep;
                          for (const double share : std::span(up).subspan(1, up.size() - 2)) {
                            const Vec2d ring = sphere_ring(share);
                            step = std::min(step, step_at(revolved(ring, turns)) / ring.x);
                          }
                          return step;
                        }));
}

Mesh parametric_mesh(Box box, double /*error*/) {
  SheetBuilder builder;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const double sign = face % 2 == 0 ? -1 : 1;
    std::array<Vec3d, 4> outline;
    for (int i = 0; i < 4; ++i) {
      outline[i][axis] = sign;
      outline[i][(axis + 1) % 3] = i == 1 || i == 2 ? sign : -sign;
      outline[i][(axis + 2) % 3] = i < 2 ? -1 : 1;
    }
    builder.add_polygon(outline, box, face);
  }
  return builder.finish();
}

Mesh parametric_mesh(Disk disk, double error) {
  const std::vector<double> around = even_steps(even_sides_for(1, error));
  SheetBuilder builder;
  if (disk.inner_radius == 0) {
    builder.add_polygon(rim(1, 0, around), disk, 0);
  } else {
    builder.add_sheet(2, around.size(), [&](size_t row, size_t column) {
      return SheetBuilder::point_on(disk, revolved({row == 0 ? 1 : disk.inner_radius, 0}, around[column]), 0);
    });
  }
  return builder.finish();
}

Mesh parametric_mesh(Quad quad, double /*error*/) {
  SheetBuilder builder;
  builder.add_polygon(std::array<Vec3d, 4>{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}}, quad, 0);
  return builder.finish();
}

Mesh parametric_mesh(Cone cone, double error) {
  const int sides = even_sides_for(std::max(1.0, cone.top_radius), error);
  const std::vector<double> around = even_steps(sides);
  // A texture would zigzag up a long tapering quad.
  const std::vector<double> up =
      even_steps(1 + static_cast<int>(std::min(std::abs(flare(cone)), 0.5) * sides / 4));
  SheetBuilder builder;
  builder.add_sheet(up.size(), around.size(), [&](size_t row, size_t column) {
    const double radius = 1 - up[row] + cone.top_radius * up[row];
    return SheetPoint{revolved({radius, 2 * up[row] - 1}, around[column]),
                      revolved({1, -flare(cone)}, around[column]),
                      {around[column], up[row]}};
  });
  if (cone.caps) {
    std::vector<Vec3d> base = rim(1, -1, around);
    std::ranges::reverse(base);
    builder.add_polygon(base, cone, 2);
    if (cone.top_radius > 0) builder.add_polygon(rim(cone.top_radius, 1, around), cone, 3);
  }
  return builder.finish();
}

Mesh parametric_mesh(Torus torus, double error) {
  const std::vector<double> around = even_steps(even_sides_for(1 + torus.minor, error / 2));
  const std::vector<double> up = even_steps(even_sides_for(torus.minor, error / 2));
  // A tube that is too thick to leave a hole ends where it meets the axis.
  const double buried = torus.minor > 1 ? std::acos(1 / torus.minor) / kFullTurn : 0;
  SheetBuilder builder;
  builder.add_sheet(up.size(), around.size(), [&](size_t row, size_t column) {
    const double turns = mix(buried, 1 - buried, up[row]);
    const Vec2d normal = round_by(turns) * -1.0;
    const bool on_axis = buried > 0 && (row == 0 || row + 1 == up.size());
    return SheetPoint{
        revolved({on_axis ? 0 : 1 + normal.x * torus.minor, normal.y * torus.minor}, around[column]),
        revolved(normal, around[column]),
        {around[column], turns}};
  });
  return builder.finish();
}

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
