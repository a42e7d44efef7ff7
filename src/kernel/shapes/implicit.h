// The surface where a formula is zero.
#pragma once

#include "kernel/shapes/box.h"
#include "math/roots.h"

namespace raywright {

struct ImplicitView {
  std::span<const FormulaStep> formula;
  Bounds3d box;

  template <typename T>
  RW_KERNEL Dual<T> along(const Line& line, T t) const {
    const auto coordinate = [&](int axis) {
      return Dual<T>{T(line.origin[axis]) + T(line.direction[axis]) * t, T(line.direction[axis])};
    };
    return evaluate<T>(formula, {coordinate(0), coordinate(1), coordinate(2)});
  }
};

/// Whether the line is inside at `to`, if it can be shown to cross at most once after `from`: because the
/// formula keeps one sign there, or its slope does (Mitchell 1990, "Robust ray intersection with interval
/// arithmetic").
RW_KERNEL std::optional<bool> settle(const ImplicitView& shape, const Line& line, double from, double to) {
  const auto [range, slope] = shape.along(line, Interval(from, to));
  if (range.low > 0 || range.high <= 0) return range.high <= 0;
  if (slope.low >= 0 || slope.high <= 0) return shape.along(line, to).value <= 0;
  // The mean value form, which closes in quadratically where the plain range does only linearly.
  const double middle = shape.along(line, (from + to) / 2).value;
  if (std::abs(middle) > abs(slope).high * (to - from) / 2) return middle <= 0;
  return std::nullopt;
}

/// Walks along the line in steps that halve until one is settled, and then grow again.
RW_KERNEL void find_crossings(const ImplicitView* shape, const Line& whole_line, CrossingList& list) {
  // Some formulas, such as x*x - x*x, never settle. The finest step grows with the work spent, so that they
  // end.
  constexpr double kFinestShare = 0x1p-44;
  constexpr int kTriesPerDoubling = 256;

  const Stretch bounds = inside_box(whole_line, shape->box);
  const double start = std::max(bounds.enter, list.t_min);
  if (!(start < std::min(bounds.exit, list.t_max))) return;
  const Line line{whole_line.at(start), whole_line.direction};
  const auto formula = [&](double s) { return shape->along(line, s); };
  const double end = bounds.exit - start;

  bool inside = formula(0).value <= 0;
  if (inside) list.add(bounds.enter, bounds.enter_face, true);
  double from = 0;
  double step = end / 4;
  double finest = end * kFinestShare;
  for (int tries = 1; from < end; ++tries) {
    if (list.full() || start + from >= list.t_max) return;
    if (tries % kTriesPerDoubling == 0) finest *= 2;
    const double to = std::min(from + step, end);
    const std::optional<bool> settled = settle(*shape, line, from, to);
    if (!settled && step > finest) {
      step /= 2;
      continue;
    }
    if ((settled ? *settled : formula(to).value <= 0) != inside) {
      const double root = inside ? bracketed_root(formula, from, to) : bracketed_root(formula, to, from);
      inside = !inside;
      list.add(start + root, kCurvedFace, inside);
    }
    from = to;
    step *= 1.5;
  }
  if (inside) list.add(bounds.exit, bounds.exit_face, false);
}

RW_KERNEL LocalSurface local_surface(const ImplicitView* shape, Vec3d point, uint32_t face) {
  if (face != kCurvedFace) return local_surface(Box{}, within(shape->box, point), face);
  const auto towards = [&](Vec3d axis) { return shape->along(Line{point, axis}, 0.0); };
  const auto [value, slope_x] = towards({1, 0, 0});
  const Vec3d gradient{slope_x, towards({0, 1, 0}).slope, towards({0, 0, 1}).slope};
  const double steepness = max_component(abs(gradient));
  const double size = max_component(shape->box.size());
  // What a formula loses by cancelling is unknown, so it is granted half of its digits.
  const double rounding = size * 0x1p-27;
  if (!(steepness > 0 && std::isfinite(steepness)))
    return {{0, 1, 0}, wrapped_uv(shape->box, point), rounding};
  return {gradient / steepness, wrapped_uv(shape->box, point),
          rounding + std::min(2 * std::abs(value) / steepness, size * rounding_error<float>(1))};
}

}  // namespace raywright
