// From the space around the eye to the picture, and the clipping that must come between.
#pragma once

#include <span>

#include "kernel/shapes/crossing.h"
#include "scene/scene.h"

namespace raywright {

/// A convex polygon in clip space. Each plane can add one corner to a triangle.
struct ClippedPolygon {
  std::array<Vec3d, 9> corners;
  size_t count;
};

/// Bounds on where something lies in the picture, in pixels, and on its nearness (see NearnessPlane).
struct Footprint {
  double left, right, top, bottom, nearness;
};

/// In clip space, z is the depth ahead of the eye, and x and y are pixels from the top left corner, times
/// `w`. What can be seen lies within six planes: the near and the far one, and four through a guard band
/// around the picture. In perspective those four meet at the eye, so the near one may pass through it too.
struct Projection {
  static constexpr int kPlanes = 6;

  Projection(const Camera& camera, Size size);

  double w(Vec3d clip) const { return orthographic ? 1 : clip.z; }
  Vec2d place(Vec3d clip) const { return Vec2d{clip.x, clip.y} * (1 / w(clip)); }

  /// A vector of clip space with its true shape, at the size in pixels that it has where `w` is 1.
  Vec3d unsheared(Vec3d clip) const {
    const double shear = orthographic ? 0 : clip.z;
    return {clip.x - middle.x * shear, clip.y - middle.y * shear, clip.z / pixel};
  }

  /// Negative outside the plane.
  std::array<double, kPlanes> heights(Vec3d clip) const {
    const double margin = guard * w(clip);
    return {clip.z - near,
            far - clip.z,
            clip.x + margin,
            clip.y + margin,
            size.width * w(clip) + margin - clip.x,
            size.height * w(clip) + margin - clip.y};
  }

  /// Whether a triangle of clip space runs clockwise as it is seen.
  bool shows_back(const std::array<Vec3d, 3>& corners) const {
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return ((orthographic ? normal.z : dot(normal, corners[0])) > 0) != is_mirrored;
  }

  /// One bit for each plane that the point is outside of.
  uint32_t outside(Vec3d clip) const {
    const auto [a, b, c, d, e, f] = heights(clip);
    return (a < 0 ? 1 : 0) | (b < 0 ? 2 : 0) | (c < 0 ? 4 : 0) | (d < 0 ? 8 : 0) | (e < 0 ? 16 : 0) |
           (f < 0 ? 32 : 0);
  }

  /// Of all that lies between some points of clip space. Nothing if that is out of view.
  template <size_t N>
  std::optional<Footprint> footprint(const std::array<Vec3d, N>& points) const {
    constexpr double kFar = kInfinityOf<double>;
    Footprint bounds{kFar, -kFar, kFar, -kFar, -kFar};
    for (const Vec3d point : points) {
      if (point.z <= 0) return footprint_across_eye(points);
      const double scale = 1 / w(point);
      bounds = {std::min(bounds.left, point.x * scale), std::max(bounds.right, point.x * scale),
                std::min(bounds.top, point.y * scale), std::max(bounds.bottom, point.y * scale),
                std::max(bounds.nearness, orthographic ? -point.z : scale)};
    }
    const bool in_view = std::min(bounds.right, bounds.bottom) >= -guard &&
                         bounds.left <= size.width + guard && bounds.top <= size.height + guard;
    return in_view ? std::optional(bounds) : std::nullopt;
  }

  std::optional<Footprint> footprint(const Bounds3d& box, const Transform& box_to_clip) const;
  /// For points of which some are not ahead of the eye: the whole picture, or nothing.
  std::optional<Footprint> footprint_across_eye(std::span<const Vec3d> points) const;

  /// Sutherland and Hodgman 1974, "Reentrant polygon clipping". An edge is cut at the same point whichever
  /// polygon it belongs to. Two corners make a line, which stays one.
  void clip(ClippedPolygon& polygon) const;

  /// From the eye, which is at (0, 0, 0). Its direction has unit length.
  Line line_through(Vec2d place) const;

  Size size;
  /// The place that is straight ahead.
  Vec2d middle;
  bool orthographic, is_mirrored;
  Frame<double> axes;
  /// A pixel's width: one unit ahead, or anywhere if the view is orthographic.
  double pixel;
  /// In pixels. It is wider than any line.
  double guard;
  double near, far;
  Transform to_clip;
};

}  // namespace raywright
