// A BSDF in the terms of the classic methods (Phong 1975; Whitted 1980).
#pragma once

#include "material/bsdf/lobe.h"

namespace raywright {

struct ClassicTerms {
  Color diffuse{};
  /// Diffuse light from behind.
  Color diffuse_transmission{};
  Color highlight{};
  float shininess = 1;
  Color mirror{};
  /// Split between reflection and refraction by Fresnel's equations.
  Color clear{};
  /// The material's, which no BSDF sets.
  Color emission{};

  /// The radiance towards `out` that a unit of irradiance from `in` gives. Both are local.
  RW_KERNEL Color reflected(Vec3f out, Vec3f in) const {
    if (in.z <= 0) return diffuse_transmission * (-in.z * kInvPi);
    Color sum = diffuse * in.z;
    if (highlight != Color{}) sum += highlight * std::pow(std::max(dot(in, mirrored(out)), 0.0F), shininess);
    return sum * kInvPi;
  }

  /// With a highlight as wide and as strong as GGX's. A point light's would vanish on a smooth surface, so
  /// none is sharp.
  RW_KERNEL ClassicTerms with_gloss(Color f0, float roughness) const {
    constexpr float kSharpest = 0.18F;
    constexpr float kBrightest = 8;
    const float alpha_squared = square(square(std::max(roughness, kSharpest)));
    ClassicTerms terms = *this;
    terms.shininess = 1 / (2 * alpha_squared);
    terms.highlight = f0 * std::min(1 / (4 * alpha_squared), kBrightest / std::max(max_component(f0), 0.01F));
    return terms;
  }
};

}  // namespace raywright
