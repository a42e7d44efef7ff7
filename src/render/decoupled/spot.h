// What camera rays see, with no light on it.
#pragma once

#include "kernel/camera.h"
#include "kernel/transport/sample.h"

namespace raywright {

/// A place on a surface. One that is all zeros is on none.
struct Site {
  Vec3f position{}, normal{};
  /// A Sample::Seen. It is a float like the rest, so that sites can be compared many at a time.
  float layer = 0;

  static float layer_of(Sample::Seen seen) { return static_cast<float>(seen); }
  bool is(Sample::Seen seen) const { return layer == layer_of(seen); }
};

struct Spot : Site {
  /// On the subject, what its light is multiplied by: see ShadingGuess.
  Color tint = Color::all(1);
  Color albedo{};
  /// Whether it is on a shadow catcher, with something just above it. Such a strip under a model's rim looks
  /// thinner than a pixel, and is much darker than the ground beside it.
  bool sheltered = false;
};

/// From 1 for two sites on one plane down to 0 for two that a crease or a step parts. `closeness` is one over
/// how far apart they may be along the surface.
inline float kinship(const Site& one, const Site& other, float closeness) {
  const auto if_positive = [](float x) { return (x + std::abs(x)) * 0.5F; };
  const float alike =
      if_positive(1 - 16 * (1 - dot(one.normal, other.normal)) - std::abs(one.layer - other.layer));
  const float step = dot(other.position - one.position, one.normal + other.normal) * closeness;
  return square(alike) * if_positive(1 - square(step));
}

/// A pixel's width at a position.
inline float pixel_at(const View& view, Vec3f position) {
  return view.pixel * (view.orthographic ? 1 : dot(view.eye - position, view.axes.z));
}

}  // namespace raywright
