#include "compile/tessellation/parametric.h"

#include "compile/tessellation/sheet.h"
#include "kernel/shapes/flat.h"
#include "kernel/shapes/quadric.h"
#include "kernel/shapes/sector.h"
#include "math/stretch.h"

namespace raywright {
namespace {

/// The inverse of `longitude`.
Vec3d revolved(Vec2d radius_and_height, double turns) {
  const Vec2d around = round_by(turns) * -radius_and_height.x;
  return {around.y, radius_and_height.y, around.x};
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

/// Anticlockwise from above.
std::vector<Vec3d> rim(double radius, double height, std::span<const double> around) {
  std::vector<Vec3d> outline;
  for (const double turns : around.first(around.size() - 1))
    outline.push_back(revolved({radius, height}, turns));
  return outline;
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

Mesh parametric_mesh(Sector sector, double error) {
  const int sides = even_sides_for(1, error / 2);
  const bool is_sphere = sector.of == Sector::Of::kSphere, is_disk = sector.of == Sector::Of::kDisk;
  std::vector<double> around = even_steps(sides);
  const std::vector<double> up = even_steps(is_sphere ? sides / 2 : is_disk ? sides / 8 : 1);
  if (sector.is_reversed) std::ranges::reverse(around);
  SheetBuilder builder;
  builder.add_sheet(up.size(), around.size(), [&](size_t row, size_t column) {
    const double u = around[column], v = up[row];
    const Vec2d ring = is_sphere
                           ? sphere_ring(mix<double>(latitude_at(sector.lower), latitude_at(sector.upper), v))
                       : is_disk ? Vec2d{mix<double>(1, sector.lower, v), 0}
                                 : Vec2d{1, 2 * v - 1};
    SheetPoint point = SheetBuilder::point_on(sector, revolved(ring, u * sector.turns), kCurvedFace);
    point.uv = sector.is_polar ? Vec2d{ring.x, u} : Vec2d{u, v};
    return point;
  });
  Mesh mesh = builder.finish();
  mesh.is_verbatim = true;
  return mesh;
}

}  // namespace raywright
