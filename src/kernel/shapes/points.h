// A run of a point cloud's points. It is no solid: only the nearest crossing is given, and only on the way
// in.
#pragma once

#include <bit>

#include "kernel/shapes/crossing.h"
#include "math/random.h"
#include "scene/point_cloud.h"

namespace raywright {

struct PointRun {
  std::span<const CloudPoint> points;
  std::span<const Gaussian> gaussians;
  bool painted;
};

/// A line meets a Gaussian where that is densest along it, with the alpha there for its chance (Sun et al.
/// 2025, "Stochastic ray tracing of transparent 3D Gaussians"). The line itself gives the random number, so
/// that it meets the same ones each time that it is asked. `from` is its origin less the middle. The result
/// is NaN for a miss.
RW_KERNEL double meet_gaussian(const Gaussian& gaussian, uint8_t alpha, Vec3d from, Vec3d direction) {
  const auto& [x, y, z] = gaussian.inverse_axes;
  const Frame<double> axes{to_double(x), to_double(y), to_double(z)};
  const Line line{axes.to_local(from), axes.to_local(direction)};
  const double t = line.nearest_t();
  const auto squared = static_cast<float>(dot(line.at(t), line.at(t)));
  if (!(squared < square(Gaussian::kReach))) return std::numeric_limits<double>::quiet_NaN();
  Random random(std::bit_cast<uint64_t>(t) ^ std::bit_cast<uint32_t>(squared));
  return random.next_float() * 255 < static_cast<float>(alpha) * std::exp(-squared / 2)
             ? t
             : std::numeric_limits<double>::quiet_NaN();
}

RW_KERNEL void find_crossings(const PointRun* run, const Line& line, CrossingList& list) {
  const double inverse_speed_squared = 1 / dot(line.direction, line.direction);
  double nearest = list.t_max;
  uint32_t number = 0;
  for (uint32_t i = 0; i < run->points.size(); ++i) {
    const CloudPoint& point = run->points[i];
    const Vec3d from = line.origin - to_double(point.position);
    const double middle = -dot(from, line.direction) * inverse_speed_squared;
    const Vec3d closest = from + line.direction * middle;
    const double depth = square(double{point.radius}) - dot(closest, closest);
    if (!(depth > 0)) continue;
    const double t = run->gaussians.empty()
                         ? middle - std::sqrt(depth * inverse_speed_squared)
                         : meet_gaussian(run->gaussians[i], point.color.a, from, line.direction);
    if (!(t > list.t_min && t < nearest)) continue;
    nearest = t;
    number = i;
  }
  list.add(nearest, number, true);
}

RW_KERNEL LocalSurface local_surface(const PointRun* run, Vec3d place, uint32_t face) {
  const CloudPoint& point = run->points[face];
  const auto [red, green, blue, alpha] = point.color;
  return {.normal = run->gaussians.empty() ? place - to_double(point.position)
                                           : to_double(run->gaussians[face].inverse_axes[2]),
          .uv = {},
          .tint = run->painted ? srgb_to_linear(to_float(Vec3d{1.0 * red, 1.0 * green, 1.0 * blue} / 255))
                               : Color::all(1)};
}

}  // namespace raywright
