// The GGX distribution of microfacets (Walter et al. 2007). Directions are local, with the normal along z.
#pragma once

#include <array>

#include "math/warp.h"

namespace raywright {

struct Ggx {
  /// Smoother than this, a surface is a perfect mirror: single precision cannot resolve so narrow a lobe.
  static constexpr float kSmoothestAlpha = 1e-3F;

  float alpha;

  RW_KERNEL bool smooth() const { return alpha < kSmoothestAlpha; }

  RW_KERNEL float density(Vec3f facet) const {
    const float a2 = square(alpha);
    return a2 * kInvPi / square(square(facet.x) + square(facet.y) + a2 * square(facet.z));
  }

  /// cosine * (1 + 2 Lambda), from which Smith's masking terms follow without a division by the cosine.
  RW_KERNEL float stretch(float cosine) const { return std::sqrt(mix(square(alpha), 1.0F, square(cosine))); }

  /// Height-correlated masking and shadowing, over 4 times both cosines (Heitz 2014).
  RW_KERNEL float visibility(float cos_out, float cos_in) const {
    return 0.5F / (cos_in * stretch(cos_out) + cos_out * stretch(cos_in));
  }

  /// Times density(facet), the density of directions mirrored about sample_visible's facets.
  RW_KERNEL float reflection_density_factor(float cos_out) const {
    return 0.5F / (cos_out + stretch(cos_out));
  }

  struct Reflection {
    /// What white facets give, times the incoming cosine, and the density of sampling it.
    float value, density;
    /// At the facet.
    float cosine;
  };

  RW_KERNEL Reflection reflection(Vec3f out, Vec3f in) const {
    const Vec3f facet = normalize(out + in);
    const float facets = density(facet);
    return {facets * visibility(out.z, in.z) * in.z, facets * reflection_density_factor(out.z),
            std::min(dot(in, facet), 1.0F)};
  }

  /// A facet, in proportion to how large it looks from `out` (Dupuy and Benyoub 2023).
  RW_KERNEL Vec3f sample_visible(Vec3f out, Vec2f u) const {
    const Vec3f view = normalize(Vec3f{alpha * out.x, alpha * out.y, out.z});
    const Vec3f facet = view + sample_cap(u, 1 + view.z);
    return normalize(Vec3f{alpha * facet.x, alpha * facet.y, facet.z});
  }
};

RW_KERNEL Vec3f reflect(Vec3f out, Vec3f normal) {
  return normal * (2 * dot(out, normal)) - out;
}

/// How far Schlick's approximation has gone from the reflectance head-on towards 1.
RW_KERNEL float schlick_weight(float cosine) {
  return square(square(1 - cosine)) * (1 - cosine);
}

/// The share of light that white facets reflect in one bounce, and the part of that which Schlick's weight
/// gives.
struct GgxAlbedo {
  float total, grazing;

  RW_KERNEL float reflected(float f0, float f90) const { return f0 * (total - grazing) + f90 * grazing; }

  RW_KERNEL friend GgxAlbedo operator+(GgxAlbedo a, GgxAlbedo b) {
    return {a.total + b.total, a.grazing + b.grazing};
  }
  RW_KERNEL friend GgxAlbedo operator-(GgxAlbedo a, GgxAlbedo b) {
    return {a.total - b.total, a.grazing - b.grazing};
  }
  RW_KERNEL friend GgxAlbedo operator*(GgxAlbedo a, float s) { return {a.total * s, a.grazing * s}; }
};

/// GgxAlbedo at even steps of roughness, and of the square root of the cosine: it changes fastest at the
/// horizon.
struct GgxAlbedoTable {
  static constexpr int kSteps = 32;

  std::array<std::array<GgxAlbedo, kSteps + 1>, kSteps + 1> by_angle;
  /// Weighted by the cosine, over the hemisphere.
  std::array<GgxAlbedo, kSteps + 1> average;

  /// A place between two steps.
  struct Step {
    int index;
    float fraction;

    RW_KERNEL static Step at(float unit) {
      const int index = std::min(static_cast<int>(unit * kSteps), kSteps - 1);
      return {index, unit * kSteps - static_cast<float>(index)};
    }
    RW_KERNEL GgxAlbedo of(const std::array<GgxAlbedo, kSteps + 1>& row) const {
      return mix(row[index], row[index + 1], fraction);
    }
  };

  RW_KERNEL GgxAlbedo at(Step roughness, float cosine) const {
    const Step angle = Step::at(std::sqrt(cosine));
    return mix(angle.of(by_angle[roughness.index]), angle.of(by_angle[roughness.index + 1]),
               roughness.fraction);
  }
};

}  // namespace raywright
