// What the numbers of a Gaussian splat mean (Kerbl et al. 2023, "3D Gaussian splatting for real-time radiance
// field rendering").
#pragma once

#include "scene/point_cloud.h"

namespace raywright {

/// In sRGB, from the constant term of its spherical harmonics.
inline Color splat_color(Vec3d harmonic) {
  return min(to_float(Vec3d::all(0.5) + harmonic * (std::numbers::inv_sqrtpi / 2)), Color::all(1));
}

inline float splat_alpha(double logit) {
  return static_cast<float>(1 / (1 + std::exp(-logit)));
}

/// From the logarithms of its standard deviations, of which a flat one has two, and a quaternion of any
/// length.
inline Gaussian splat_gaussian(Vec3d scales, bool is_flat, double real, Vec3d imaginary) {
  // Neither its thinness nor its size may pass what a float holds.
  constexpr double kMostFlatness = 9, kMostScale = 30;
  scales = min(max(scales, Vec3d::all(-kMostScale)), Vec3d::all(kMostScale));
  if (is_flat) scales.z = -kMostScale;
  scales = max(scales, Vec3d::all(max_component(scales) - kMostFlatness));
  const double twice = 2 / (square(real) + dot(imaginary, imaginary));
  Gaussian gaussian;
  for (int i = 0; i < 3; ++i) {
    Vec3d axis;
    axis[i] = 1;
    const Vec3d turned = axis + cross(imaginary, cross(imaginary, axis) + axis * real) * twice;
    gaussian.inverse_axes[i] =
        to_float((is_finite(turned) ? turned : axis) * std::exp(-std::fmin(scales[i], kMostScale)));
  }
  std::ranges::sort(gaussian.inverse_axes, {}, [](Vec3f axis) { return dot(axis, axis); });
  return gaussian;
}

}  // namespace raywright
