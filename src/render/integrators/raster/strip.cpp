#include "render/integrators/raster/strip.h"

#include <numeric>

#include "math/sobol.h"

namespace raywright {
namespace {

/// From the whole triangle, so that clipping changes nothing. It is not finite if that is seen edge on.
NearnessPlane nearness_plane(const Projection& projection, const std::array<Vec3d, 3>& corners) {
  const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double height = dot(normal, corners[0]);
  const double scale = 1 / (projection.orthographic ? normal.z : height);
  return {Vec2d{normal.x, normal.y} * scale, (projection.orthographic ? -height : normal.z) * scale};
}

void set_back_by(double pixels, const Projection& projection, NearnessPlane& plane) {
  plane.constant -= pixels * (std::abs(plane.slope.x) + std::abs(plane.slope.y));
  if (projection.orthographic) {
    plane.constant -= pixels * projection.pixel;
  } else {
    const double shrink = 1 / (1 + pixels * projection.pixel);
    plane = {plane.slope * shrink, plane.constant * shrink};
  }
}

}  // namespace

SamplePattern::SamplePattern(int count) : offsets_(count) {
  std::vector<uint32_t> by_column(count);
  std::iota(by_column.begin(), by_column.end(), 0);
  std::ranges::sort(by_column, {}, [](uint32_t sample) { return reverse_bits(sample) ^ 0x55555555U; });
  for (int i = 0; i < count; ++i) offsets_[by_column[i]] = {(i + 0.5) / count, (by_column[i] + 0.5) / count};
}

void Strip::start(int first, int rows) {
  first_row = first;
  starts.clear();
  for (int row = first; row < first + rows; ++row) {
    for (int i = 0; i < pattern.count(); ++i) starts.push_back(pattern.offset(i) + Vec2d{0, 1.0 * row});
  }
  seen.assign(index(0, lines()), {});
}

void scan_convert(std::span<const Vec2d> polygon, Trapezoid model, const Strip& strip, TrapezoidSink& sink) {
  const int samples = strip.pattern.count();
  // Here y counts the strip's scan lines. A corner that is just on one leaves it to the side above.
  const auto in_lines = [&](Vec2d place) {
    return Vec2d{place.x, (place.y - strip.first_row) * samples - 0.5};
  };
  const auto line_below = [&](Vec2d corner) {
    return static_cast<int>(std::min(std::max(0.0, corner.y + 1), 1.0 * strip.lines()));
  };
  const auto edge = [](Vec2d from, Vec2d to) {
    return Trapezoid::Edge{from.x, from.y, (to.x - from.x) / (to.y - from.y)};
  };
  for (size_t i = 2; i < polygon.size(); ++i) {
    Vec2d top = in_lines(polygon[0]);
    Vec2d middle = in_lines(polygon[i - 1]);
    Vec2d bottom = in_lines(polygon[i]);
    if (middle.y < top.y) std::swap(top, middle);
    if (bottom.y < middle.y) std::swap(middle, bottom);
    if (middle.y < top.y) std::swap(top, middle);
    model.one = edge(top, bottom);
    for (const auto& [from, to] : {std::pair(top, middle), std::pair(middle, bottom)}) {
      model.first_line = line_below(from);
      model.end_line = line_below(to);
      if (model.first_line >= model.end_line) continue;
      model.other = edge(from, to);
      sink.add(model);
    }
  }
}

void set_up_triangle(const Projection& projection, const std::array<Vec3d, 3>& corners, double set_back,
                     DrawnTriangle drawn, bool has_masks, const Strip& strip, TrapezoidSink& sink) {
  Trapezoid model{{}, {}, 0, 0, nearness_plane(projection, corners), drawn, has_masks};
  if (!is_finite(Vec3d{model.nearness.slope.x, model.nearness.slope.y, model.nearness.constant})) return;
  if (set_back > 0) set_back_by(set_back, projection, model.nearness);
  const auto [a, b, c] = corners;
  if ((projection.outside(a) | projection.outside(b) | projection.outside(c)) == 0)
    return scan_convert(std::array{projection.place(a), projection.place(b), projection.place(c)}, model,
                        strip, sink);

  ClippedPolygon polygon{{a, b, c}, 3};
  projection.clip(polygon);
  std::array<Vec2d, std::tuple_size_v<decltype(polygon.corners)>> places;
  for (size_t i = 0; i < polygon.count; ++i) places[i] = projection.place(polygon.corners[i]);
  scan_convert(std::span(places).first(polygon.count), model, strip, sink);
}

}  // namespace raywright
