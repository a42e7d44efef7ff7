// How closely triangles must follow a limit surface.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "math/transform.h"

namespace raywright {

/// A camera, as far as fineness goes: at distance d from the eye, a pixel is `pixel_size + pixel_angle * d`
/// wide.
struct Viewpoint {
  Vec3d eye;
  double pixel_angle = 0;
  double pixel_size = 0;
};

class Fineness {
 public:
  /// Every edge is halved this often, however straight it is.
  static Fineness of_levels(int levels);

  /// No point of a triangle is farther than `error` from the surface.
  static Fineness within(double error);

  /// Within a quarter of a pixel, in whichever of its `places` each part of the surface looks largest. `box`
  /// is around the surface, in its own space.
  static Fineness seen_from(const Viewpoint& viewpoint, std::span<const Transform> places,
                            const Bounds3d& box);

  const std::optional<int>& levels() const { return levels_; }

  /// How far the triangles at an edge may be from the surface. The order of the ends changes no bit of it.
  double error_at(Vec3d from, Vec3d to) const;

 private:
  /// A point p may be off by `least + angle * |from_eye.point(p)|`.
  struct Sight {
    Transform from_eye;
    double least, angle;

    double error_within(Vec3d center, double radius) const {
      return least + angle * std::max(length(from_eye.point(center)) - radius, 0.0);
    }
  };

  std::optional<int> levels_;
  double finest_ = 0;
  double coarsest_ = 0;
  std::vector<Sight> sights_;
};

}  // namespace raywright
