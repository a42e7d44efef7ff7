// First hits of rays that a user gives, in the scene's own coordinates.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/tracer.h"

namespace raywright {

/// How many rays one thread takes at a time.
inline constexpr size_t kProbeBatch = 2048;

struct ProbeRay {
  Vec3d origin;
  /// Of any length but zero.
  Vec3d direction;
};

struct ProbeHit {
  /// In lengths of the direction.
  double t;
  /// The geometric one, of unit length, out of a solid.
  Vec3d normal;
};

std::vector<std::optional<ProbeHit>> probe(TraceContext& tracing, std::span<const ProbeRay> rays);

}  // namespace raywright
