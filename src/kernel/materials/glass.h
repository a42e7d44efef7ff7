// The smooth boundary between two clear media.
#pragma once

#include "kernel/materials/scatter.h"
#include "math/warp.h"

namespace raywright {

struct Refraction {
  /// The share of unpolarised light that is reflected; 1 beyond the critical angle.
  float reflectance;
  /// Of the refracted ray's angle to the normal.
  float cosine;
};

/// By the laws of Snell and Fresnel. `eta` is the far side's index of refraction over the near side's.
RW_KERNEL Refraction refraction(float cosine, float eta) {
  const float beyond_squared = 1 - (1 - square(cosine)) / square(eta);
  if (beyond_squared <= 0) return {1, 0};
  const float beyond = std::sqrt(beyond_squared);
  const float across = (cosine - eta * beyond) / (cosine + eta * beyond);
  const float along = (eta * cosine - beyond) / (eta * cosine + beyond);
  return {(square(across) + square(along)) / 2, beyond};
}

struct GlassBsdf {
  Vec3f out;
  float eta;

  RW_KERNEL static bool sharp() { return true; }
  RW_KERNEL static Response respond(Vec3f /*in*/) { return {}; }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const Refraction bent = refraction(out.z, eta);
    if (u.x < bent.reflectance) return {{-out.x, -out.y, out.z}, Color::all(1), kInfinity};
    // Radiance is denser in the denser medium.
    return {{-out.x / eta, -out.y / eta, -bent.cosine}, Color::all(1 / square(eta)), kInfinity};
  }
};

}  // namespace raywright
