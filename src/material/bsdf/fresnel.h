// How light divides at a smooth boundary between two clear media.
#pragma once

#include "math/vector.h"

namespace raywright {

template <typename F>
struct RefractionOf {
  /// The share of unpolarised light that is reflected; 1 beyond the critical angle.
  F reflectance;
  /// Of the refracted ray's angle to the normal.
  F cosine;

  RW_KERNEL Vec3<F> direction(Vec3<F> out, Vec3<F> normal, F eta) const {
    return normal * (dot(out, normal) / eta - cosine) - out / eta;
  }
};

using Refraction = RefractionOf<float>;

/// By the laws of Snell and Fresnel. `eta` is the far side's index of refraction over the near side's.
template <typename F>
RW_KERNEL RefractionOf<F> refraction(std::type_identity_t<F> cosine, F eta) {
  const F far_medium = safe_sqrt(1 - (1 - square(cosine)) / square(eta));
  const F across = (cosine - eta * far_medium) / (cosine + eta * far_medium);
  const F along = (eta * cosine - far_medium) / (eta * cosine + far_medium);
  return {pick(far_medium > 0, (square(across) + square(along)) * 0.5F, F(1)), far_medium};
}

/// Of a boundary whose far side absorbs, and has the complex index `eta` + i `k`.
template <typename F>
RW_KERNEL F conductor_reflectance(F cosine, F eta, F k) {
  const F c2 = square(cosine), s2 = 1 - c2, real = square(eta) - square(k) - s2;
  const F size = sqrt(square(real) + square(2 * eta * k));
  const F mixed = 2 * cosine * safe_sqrt(0.5F * (size + real));
  const F across = (size + c2 - mixed) / (size + c2 + mixed);
  const F both = max(c2 * size + square(s2), F(1e-30F));
  return 0.5F * across * (1 + (both - mixed * s2) / (both + mixed * s2));
}

/// Of a boundary with air.
template <typename F>
RW_KERNEL F head_on_reflectance(F ior) {
  return square((ior - 1) / (ior + 1));
}

}  // namespace raywright
