// The general quadric, and the cone and cylinder.
#pragma once

#include "kernel/shapes/box.h"

namespace raywright {

/// Adds the ends of the stretches where a s² + 2 b s + c is at most 0, with s = t - start, cut to `bounds`.
/// Neither root is found by cancelling, and as `a` vanishes one simply leaves for infinity.
RW_KERNEL void add_quadratic(double a, double b, double c, double start, const Stretch& bounds, bool caps,
                             CrossingList& list) {
  const auto add = [&](double enter, double exit) {
    Stretch stretch = bounds;
    stretch.cut_to({enter, exit});
    stretch.add_to(list, caps);
  };
  constexpr double kFar = kInfinityOf<double>;
  const double discriminant = b * b - a * c;
  if (!(discriminant > 0)) {
    if (a < 0 || (a == 0 && c <= 0)) add(-kFar, kFar);
    return;
  }
  const double q = -(b + std::copysign(std::sqrt(discriminant), b));
  const double one = start + (a == 0 ? q * kFar : q / a);
  const double other = start + c / q;
  if (a >= 0) return add(std::min(one, other), std::max(one, other));
  add(-kFar, std::min(one, other));
  add(std::max(one, other), kFar);
}

/// The terms of degree two.
RW_KERNEL double quadratic_part(const Quadric& quadric, Vec3d p) {
  return dot(quadric.squares, p * p) + dot(quadric.products, {p.y * p.z, p.x * p.z, p.x * p.y});
}

RW_KERNEL double value_at(const Quadric& quadric, Vec3d p) {
  return quadratic_part(quadric, p) + dot(quadric.linear, p) + quadric.constant;
}

RW_KERNEL Vec3d gradient_at(const Quadric& quadric, Vec3d p) {
  const auto [yz, xz, xy] = quadric.products;
  return quadric.squares * p * 2.0 + Vec3d{xy * p.y + xz * p.z, xy * p.x + yz * p.z, xz * p.x + yz * p.y} +
         quadric.linear;
}

RW_KERNEL void find_crossings(const Quadric* quadric, const Line& line, CrossingList& list) {
  const Stretch bounds = inside_box(line, quadric->box);
  if (bounds.empty()) return;
  const double start = std::clamp(line.nearest_t(), bounds.enter, bounds.exit);
  const Vec3d from = line.at(start);
  add_quadratic(quadratic_part(*quadric, line.direction),
                dot(gradient_at(*quadric, from), line.direction) / 2, value_at(*quadric, from), start, bounds,
                quadric->caps, list);
}

RW_KERNEL LocalSurface local_surface(const Quadric* quadric, Vec3d point, uint32_t face) {
  if (face != kCurvedFace) return local_surface(Box{}, within(quadric->box, point), face);
  const Quadric sizes{abs(quadric->squares), abs(quadric->products), abs(quadric->linear),
                      std::abs(quadric->constant)};
  const double residual =
      std::abs(value_at(*quadric, point)) + rounding_error<double>(32) * value_at(sizes, abs(point));
  const Vec3d gradient = gradient_at(*quadric, point);
  // At a cone's tip the gradient vanishes, and the polynomial grows with the square of the distance.
  const double growth =
      std::max(length(gradient), std::sqrt(residual * quadratic_part(sizes, Vec3d::all(1))));
  return {gradient == Vec3d{} ? Vec3d{0, 1, 0} : gradient, wrapped_uv(quadric->box, point),
          growth > 0 ? residual / growth : 0};
}

/// How much the radius grows for each unit of y.
RW_KERNEL double flare(Cone cone) {
  return (cone.top_radius - 1) / 2;
}

RW_KERNEL void find_crossings(Cone cone, const Line& line, CrossingList& list) {
  const double start = line.nearest_t();
  const Vec3d from = line.at(start);
  const Vec3d along = line.direction;
  const double radius = 1 + flare(cone) * (from.y + 1);
  const double widening = flare(cone) * along.y;
  add_quadratic(square(along.x) + square(along.z) - square(widening),
                from.x * along.x + from.z * along.z - radius * widening,
                square(from.x) + square(from.z) - square(radius), start, between_planes(line, 1, -1, 1),
                cone.caps, list);
}

RW_KERNEL LocalSurface local_surface(Cone cone, Vec3d point, uint32_t face) {
  if (face != kCurvedFace) return local_surface(Box{}, point, face);
  const double across = std::sqrt(square(point.x) + square(point.z));
  return {across > 0 ? Vec3d{point.x, -flare(cone) * across, point.z} : Vec3d{0, 1, 0},
          {longitude(point), unit_square(0, point.y).y},
          2 * std::abs(across - (1 + flare(cone) * (point.y + 1)))};
}

}  // namespace raywright
