#include "render/integrators/raster/projection.h"

namespace raywright {

Projection::Projection(const Camera& camera, Size size)
    : size(size),
      middle(place_straight_ahead(camera, size.width, size.height)),
      orthographic(camera.height.has_value()),
      is_mirrored(camera.is_mirrored),
      axes(camera_axes(camera)),
      pixel(view_height(camera) / size.height),
      guard(2 + size.height / 256.0),
      near(camera.near),
      far(camera.far) {
  const Vec3d ahead{middle.x, middle.y, 0};
  const Transform to_camera{axes.to_local({1, 0, 0}), axes.to_local({0, 1, 0}), axes.to_local({0, 0, 1})};
  const Transform lens{{1 / pixel, 0, 0},
                       {0, -1 / pixel, 0},
                       Vec3d{0, 0, -1} - (orthographic ? Vec3d{} : ahead),
                       orthographic ? ahead : Vec3d{}};
  to_clip = lens * to_camera;
}

std::optional<Footprint> Projection::footprint_across_eye(std::span<const Vec3d> points) const {
  constexpr double kFar = kInfinityOf<double>;
  uint32_t all_outside = ~0U;
  for (const Vec3d point : points) all_outside &= outside(point);
  return all_outside == 0 ? std::optional(Footprint{-kFar, kFar, -kFar, kFar, kFar}) : std::nullopt;
}

std::optional<Footprint> Projection::footprint(const Bounds3d& box, const Transform& box_to_clip) const {
  if (box.empty()) return std::nullopt;
  std::array<Vec3d, 8> corners;
  for (int i = 0; i < 8; ++i) corners[i] = box_to_clip.point(box.corner(i));
  return footprint(corners);
}

void Projection::clip(ClippedPolygon& polygon) const {
  const bool line = polygon.count == 2;
  for (int plane = 0; plane < kPlanes; ++plane) {
    const ClippedPolygon whole = polygon;
    polygon.count = 0;
    // Rounding can dent a sliver, which then has more corners than there is room for.
    const auto keep = [&](Vec3d corner) {
      if (polygon.count < polygon.corners.size()) polygon.corners[polygon.count++] = corner;
    };
    for (size_t i = 0; i < whole.count; ++i) {
      const Vec3d from = whole.corners[i];
      const Vec3d to = whole.corners[(i + 1) % whole.count];
      const double start = heights(from)[plane];
      const double end = heights(to)[plane];
      if (start >= 0) keep(from);
      if ((start >= 0) == (end >= 0) || (line && i == 1)) continue;
      keep(start >= 0 ? mix(from, to, start / (start - end)) : mix(to, from, end / (end - start)));
    }
  }
  // Only what passes through the eye itself, and so is seen edge on.
  if (!std::ranges::all_of(std::span(polygon.corners).first(polygon.count),
                           [&](Vec3d corner) { return w(corner) > 0 && is_finite(corner); }))
    polygon.count = 0;
}

Line Projection::line_through(Vec2d place) const {
  const Vec3d off_axis = axes.to_world({place.x - middle.x, middle.y - place.y, 0}) * pixel;
  return orthographic ? Line{off_axis, -axes.z} : Line{{}, normalize(off_axis - axes.z)};
}

}  // namespace raywright
