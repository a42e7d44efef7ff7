// What camera rays see, with no light on it.
#pragma once

#include "render/aiming.h"

namespace raywright {

struct Spot {
  Sample::Seen seen = Sample::Seen::kBackground;
  Vec3f position{}, normal{};
  /// What the light there is multiplied by: the albedo, and a little for the gloss that even black has.
  Color tint = Color::all(1);
};

/// From 1 for two spots on one plane down to 0 for two that a crease or a step parts. `span` is how far
/// apart they may be along the surface.
inline float kinship(const Spot& one, Vec3f position, Vec3f normal, float span) {
  const float alike = std::max(1 - 16 * (1 - dot(one.normal, normal)), 0.0F);
  const float step = dot(position - one.position, one.normal + normal) / span;
  return square(alike) * std::max(1 - square(step), 0.0F);
}

/// One thread's means of looking. What a call returns is good until the next.
class Spotter {
 public:
  explicit Spotter(const Shot& shot) : shot_(shot), tracer_(shot.tracing) {}

  /// Whether any ray does.
  bool sees_subject(const Aiming& aiming);
  std::span<const Spot> look(const Aiming& aiming);

  /// Without tracing them.
  CameraRays aim(const Aiming& aiming);

 private:
  bool is_catcher(const Hit& hit) const;

  const Shot& shot_;
  Tracer tracer_;
  std::vector<Ray> rays_;
  std::vector<Sampler> samplers_;
  std::vector<Spot> spots_;
};

}  // namespace raywright
