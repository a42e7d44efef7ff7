// What camera rays see, with no light on it.
#pragma once

#include "kernel/camera.h"
#include "kernel/integrator/sample.h"

namespace raywright {

/// A place on a surface. One that is all zeros is on none.
struct ShadingPoint {
  Vec3f position{}, normal{};
  /// A Sample::Seen. It is a float like the rest, so that points can be compared many at a time.
  float layer = 0;
  /// The squared sine of the angle between the normal, which is for shading, and the facet's own.
  float tilt = 0;
  Color albedo{};

  static float layer_of(Sample::Seen seen) { return static_cast<float>(seen); }
  bool is(Sample::Seen seen) const { return layer == layer_of(seen); }
};

struct VisibilitySample : ShadingPoint {
  /// On the subject, what its light is multiplied by: see Baseline.
  Color baseline = Color::all(1);
  /// Whether it is on a shadow catcher, with something just above it. Such a strip under a model's rim looks
  /// thinner than a pixel, and is much darker than the ground beside it.
  bool under_rim = false;
};

/// From 1 for two points on one plane down to 0 for two that a crease, a step or a change of colour parts.
/// `closeness` is one over how far apart they may be along the surface.
inline float similarity(const ShadingPoint& one, const ShadingPoint& other, float closeness) {
  const auto if_positive = [](float x) { return (x + std::abs(x)) * 0.5F; };
  const float alike =
      if_positive(1 - 16 * (1 - dot(one.normal, other.normal)) - std::abs(one.layer - other.layer));
  const Vec3f apart = (other.position - one.position) * closeness;
  // Along a facet that is shaded as curved, tilt alone looks like a step of up to this much, squared.
  const float seeming = 2 * dot(apart, apart) * (one.tilt + other.tilt);
  // The baseline errs in one way for gloss and in another for colour, so unlike colours have unlike ratios.
  const Color contrast = (one.albedo - other.albedo) / (one.albedo + other.albedo + Color::all(0.05F));
  return square(alike) * if_positive(1 - 3 * dot(contrast, contrast)) *
         if_positive(1 - if_positive(square(dot(apart, one.normal + other.normal)) - seeming));
}

/// A pixel's width at a position.
inline float pixel_at(const View& view, Vec3f position) {
  return view.pixel * (view.orthographic ? 1 : dot(view.eye - position, view.axes.z));
}

}  // namespace raywright
