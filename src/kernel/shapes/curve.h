// A round tube: the union of all the balls along a curve. It is one solid, however it bends or meets itself.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/sweep.h"

namespace raywright {

/// All within `radius` of the line from `start` to `start + axis`, which is measured from where the curve
/// starts. The radius covers the rounding of its own numbers in a test.
struct CurveBound {
  static constexpr float kRounding = rounding_error<float>(32);

  Vec3f start, axis;
  float radius;
};

struct CurveSegment {
  Sweep sweep;
  /// The capsule of this radius around its chord holds it.
  double girth;
  /// A line that sees the square of its speed stay above this passes through it at most once.
  double least_speed_squared;
  /// Points from the start to where the second texture coordinate is 0.
  Vec3f seam;
  CurveBound bound{};

  /// The same at `u`: perpendicular to the curve, and of any length.
  RW_KERNEL Vec3d seam_at(double u) const {
    const Vec3d along = sweep.velocity(u).center;
    return dot(along, along) > 0 ? cross(along, cross(to_double(seam), along)) : to_double(seam);
  }
};

/// Neighbouring segments under one bound.
struct CurveRun {
  CurveBound bound;
  uint32_t first_segment, end_segment;
  /// The first run after those that lie within this one.
  uint32_t end_run;
};

struct CurveView {
  std::span<const CurveSegment> segments;
  /// A hierarchy, depth first.
  std::span<const CurveRun> runs;
  /// Rays meet it only on their way in, as a hair's BSDF stands for all that happens inside.
  bool is_hollow = false;
};

/// A crossing's face tells the segment and roughly where on it.
RW_KERNEL_CALL void find_crossings(const CurveView* curve, const Line& line, CrossingList& list);
RW_KERNEL_CALL LocalSurface local_surface(const CurveView* curve, Vec3d point, uint32_t face);

}  // namespace raywright
