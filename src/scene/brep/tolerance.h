// How closely triangles must follow a B-rep.
#pragma once

#include <vector>

#include "math/transform.h"

namespace raywright::brep {

/// What a camera sees of one placement of a body, in the body's units. The pairs are a width at the eye, and
/// its growth with depth.
struct Sight {
  /// To a space in which the camera looks along z from the origin.
  Transform to_camera;
  /// From the axis to a corner of the picture.
  Vec2d reach;
  /// The error that does not show.
  Vec2d error;

  /// Anywhere in a ball. Outside the picture it grows slowly, so that triangles do not jump in size.
  double error_within(Vec3d center, double radius) const {
    constexpr double kGrowth = 0x1p-9;
    const Vec3d own = to_camera.point(center);
    const double beside =
        sqrt(square(own.x) + square(own.y)) - radius - reach.x - reach.y * max(own.z + radius, 0.0);
    return error.x + error.y * max(own.z - radius, 0.0) + kGrowth * std::max({beside, -own.z - radius, 0.0});
  }

  bool operator==(const Sight&) const = default;
};

struct Fineness {
  /// A model's own mesh is good for 512 pixels.
  static constexpr int kModelLevel = 11;
  /// Floats could show no more.
  static constexpr int kFinestLevel = 22;

  /// Triangles are within 2^-level of the body's size,
  int level = kModelLevel;
  /// and closer where these need it.
  std::vector<Sight> sights{};
  /// Whether hits are for measuring with, and not just for a picture.
  bool is_precise = false;

  bool operator==(const Fineness&) const = default;
};

/// A Fineness for a body of some size.
class Tolerance {
 public:
  Tolerance(const Fineness& fineness, double size) : fineness_(&fineness) { cover(size); }

  /// For a body that turns out to be this large.
  void cover(double size) {
    coarsest_ = max(coarsest_, std::ldexp(size, -fineness_->level));
    finest_ = max(finest_, std::ldexp(size, -Fineness::kFinestLevel));
  }

  double coarsest() const { return coarsest_; }

  /// About how many times as many triangles it takes as a model's own mesh, at most.
  size_t growth() const {
    constexpr size_t kForSight = 16;
    return (size_t{1} << max(fineness_->level - Fineness::kModelLevel, 0)) +
           kForSight * fineness_->sights.size();
  }

  /// For the chord between two points.
  double between(Vec3d from, Vec3d to) const {
    double error = coarsest_;
    for (const Sight& sight : fineness_->sights)
      error = min(error, sight.error_within((from + to) * 0.5, length(to - from) / 2));
    return max(error, finest_);
  }

 private:
  const Fineness* fineness_;
  double coarsest_ = 0, finest_ = 0;
};

}  // namespace raywright::brep
