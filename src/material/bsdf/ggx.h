// The GGX distribution of microfacets (Walter et al. 2007). Directions are local, with the normal along z.
#pragma once

#include <array>

#include "math/warp.h"

namespace raywright {

template <typename F>
struct FacetReflectionOf {
  /// What white facets give, times the incoming cosine, and the pdf of sampling it.
  F value, pdf;
  /// At the facet.
  F cosine;
};

template <typename Facets, typename F>
RW_KERNEL FacetReflectionOf<F> facet_reflection(const Facets& facets, Vec3<F> out, Vec3<F> in) {
  const Vec3<F> facet = normalize(out + in);
  const F density = facets.ndf(facet);
  return {density * facets.visibility(out, in) * in.z, density * facets.reflection_pdf_factor(out),
          min(dot(in, facet), F(1))};
}

template <typename F>
struct GgxOf {
  /// Smoother than this, a surface is a perfect mirror: single precision cannot resolve so narrow a lobe.
  static constexpr float kSmoothestAlpha = 1e-3F;

  /// Along y, and how many times that it is along x.
  F alpha;
  F elongation = 1;

  /// As glTF defines the two.
  RW_KERNEL static GgxOf of(F roughness, F anisotropy) {
    if (!any(anisotropy > 0)) return {square(roughness)};
    const F alpha = max(square(roughness), F(2 * kSmoothestAlpha));
    return pick(anisotropy > 0, GgxOf{alpha, mix(alpha, F(1), square(anisotropy)) / alpha},
                GgxOf{square(roughness)});
  }

  RW_KERNEL Like<bool, F> smooth() const { return alpha < kSmoothestAlpha; }

  RW_KERNEL F ndf(Vec3<F> facet) const {
    const F a2 = square(alpha), e2 = square(elongation);
    return a2 * e2 * elongation * kInvPi /
           square(square(facet.x) + e2 * (square(facet.y) + a2 * square(facet.z)));
  }

  /// cosine * (1 + 2 Lambda), from which Smith's masking terms follow without a division by the cosine.
  RW_KERNEL F stretch(Vec3<F> v) const {
    return sqrt(square(alpha) * (square(elongation * v.x) + square(v.y)) + square(v.z));
  }

  /// Height-correlated masking and shadowing, over 4 times both cosines (Heitz 2014).
  RW_KERNEL F visibility(Vec3<F> out, Vec3<F> in) const {
    return 0.5F / (abs(in.z) * stretch(out) + out.z * stretch(in));
  }

  /// Times ndf(facet), the pdf of directions mirrored about sample_visible's facets.
  RW_KERNEL F reflection_pdf_factor(Vec3<F> out) const { return 0.5F / (out.z + stretch(out)); }

  RW_KERNEL FacetReflectionOf<F> reflection(Vec3<F> out, Vec3<F> in) const {
    return facet_reflection(*this, out, in);
  }

  /// A facet, in proportion to how large it looks from `out` (Dupuy and Benyoub 2023).
  RW_KERNEL Vec3<F> sample_visible(Vec3<F> out, Vec2<F> u) const {
    const Vec3<F> view = normalize(Vec3<F>{alpha * elongation * out.x, alpha * out.y, out.z});
    const Vec3<F> facet = view + sample_cap(u, 1 + view.z);
    return normalize(Vec3<F>{alpha * elongation * facet.x, alpha * facet.y, facet.z});
  }
};

using Ggx = GgxOf<float>;

template <typename F>
RW_KERNEL Vec3<F> reflect(Vec3<F> out, Vec3<F> normal) {
  return normal * (2 * dot(out, normal)) - out;
}

/// How far Schlick's approximation has gone from the reflectance head-on towards 1.
template <typename F>
RW_KERNEL F schlick_weight(F cosine) {
  return square(square(1 - cosine)) * (1 - cosine);
}

/// The share of light that white facets reflect in one bounce, and the part of that which Schlick's weight
/// gives.
template <typename F>
struct GgxAlbedoOf {
  F total, grazing;

  RW_KERNEL F reflected(F f0, F f90) const { return f0 * (total - grazing) + f90 * grazing; }

  RW_KERNEL friend GgxAlbedoOf operator+(GgxAlbedoOf a, GgxAlbedoOf b) {
    return {a.total + b.total, a.grazing + b.grazing};
  }
  RW_KERNEL friend GgxAlbedoOf operator-(GgxAlbedoOf a, GgxAlbedoOf b) {
    return {a.total - b.total, a.grazing - b.grazing};
  }
  RW_KERNEL friend GgxAlbedoOf operator*(GgxAlbedoOf a, F s) { return {a.total * s, a.grazing * s}; }
};

using GgxAlbedo = GgxAlbedoOf<float>;

/// GgxAlbedo at even steps of roughness, and of the square root of the cosine: it changes fastest at the
/// horizon.
struct GgxAlbedoTable {
  static constexpr int kSteps = 32;

  std::array<std::array<GgxAlbedo, kSteps + 1>, kSteps + 1> by_angle;
  /// Weighted by the cosine, over the hemisphere.
  std::array<GgxAlbedo, kSteps + 1> average;

  /// A place between two steps.
  template <typename F>
  struct StepOf {
    Like<int, F> index;
    F fraction;

    RW_KERNEL static StepOf at(F unit) {
      const auto index = convert<int>(min(max(F(0), unit * kSteps), F(kSteps - 1)));
      return {index, unit * kSteps - convert<float>(index)};
    }
    /// Along the row that is `rows` after the given one.
    RW_KERNEL GgxAlbedoOf<F> of(const std::array<GgxAlbedo, kSteps + 1>& row, Like<int, F> rows = 0) const {
      const auto entry = [&](Like<int, F> number) {
        const auto [total, grazing] = gather_pair(&row.front().total, rows * (kSteps + 1) + number);
        return GgxAlbedoOf<F>{total, grazing};
      };
      return mix(entry(index), entry(index + 1), fraction);
    }
  };
  using Step = StepOf<float>;

  template <typename F>
  RW_KERNEL GgxAlbedoOf<F> at(StepOf<F> roughness, F cosine) const {
    const auto angle = StepOf<F>::at(sqrt(cosine));
    return mix(angle.of(by_angle[0], roughness.index), angle.of(by_angle[0], roughness.index + 1),
               roughness.fraction);
  }
};

}  // namespace raywright
