// What every kind of BSDF has. Each is a plain struct of parameters, which describes it and which the kernel
// uses as it is, and is listed in material.h:
//
// - `static constexpr Heading kHeading` and `void declare(auto& schema, auto& material)`: its name and
// parameters.
// - `BsdfTraits traits()`.
// - `ClassicTerms classic(const auto& vertex)`: how it looks to the methods that shade by Phong's model.
// - `Bsdf<F>`, its lobes at one point, as a template over the number type:
//   - a constructor that reads the parameters at a `VertexOf<F>`;
//   - `MaskOf<F> is_delta()`: whether it has only delta lobes, so that lights need no sampling;
//   - `MaskOf<F> is_clear()`: whether a lobe lets light through that is not diffused;
//   - `Vec3<F> matte()`: the albedo of the part that is as good as Lambertian;
//   - `BsdfEvalOf<F> eval(Vec3<F> in)` and `BsdfSampleOf<F> sample(Vec2<F> u)`;
//   - to be guided, `F matte_chance()`: the last so much of u.x is stretched over a cosine-weighted lobe.
//
// Directions are unit vectors that point away from the surface, in a frame whose z is the shading normal on
// the side of `out`, the direction towards the eye.
#pragma once

#include "image/color.h"
#include "texture/node.h"

namespace raywright {

template <typename F>
class VertexOf;

/// What can be said of a BSDF without a point to read its textures at.
struct BsdfTraits {
  /// It is the surface of a solid that light can enter.
  bool refracts = false;
  /// Some light may go through it and not be diffused.
  bool is_clear = false;
  bool has_matte_lobe = true;
  /// It is mostly matte, and any gloss is broad, so its light changes slowly over a surface.
  bool is_dull = false;
  /// Its x must lie along the material's direction of anisotropy.
  bool is_anisotropic = false;
  /// If it refracts: the light that bounces between its facets is given back.
  bool regains_bounces = true;
  /// Of its main lobe, from 0 for a delta lobe to 1 for a diffuse one.
  Input<float> roughness = 1;
};

/// For a given pair of directions. Delta lobes count for nothing here.
template <typename F>
struct BsdfEvalOf {
  /// The BSDF times the cosine at the incoming direction.
  Vec3<F> value{};
  /// Of sampling that direction, by solid angle.
  F pdf = 0;

  RW_KERNEL BsdfEvalOf scaled(F of_value, F of_pdf) const { return {value * of_value, pdf * of_pdf}; }
  RW_KERNEL BsdfEvalOf& operator+=(const BsdfEvalOf& other) {
    return *this = {value + other.value, pdf + other.pdf};
  }
};

template <typename F>
struct BsdfSampleOf {
  Vec3<F> in{};
  /// The value over the pdf. Zero if the path ends.
  Vec3<F> weight{};
  /// Infinite for a delta lobe.
  F pdf = 0;
};

using BsdfEval = BsdfEvalOf<float>;
using BsdfSample = BsdfSampleOf<float>;

template <typename F>
RW_KERNEL Vec3<F> mirrored(Vec3<F> out) {
  return {-out.x, -out.y, out.z};
}

/// The chance of picking `one` of two weights; 0 if both are 0.
template <typename F>
RW_KERNEL F share_of(F one, F other) {
  return pick(one > 0, one / (one + other), F(0));
}

template <typename F>
RW_KERNEL BsdfSampleOf<F> sample_along(Vec3<F> in, const BsdfEvalOf<F>& eval) {
  return pick(eval.pdf > 0, BsdfSampleOf<F>{in, eval.value * (1 / eval.pdf), eval.pdf}, BsdfSampleOf<F>{});
}

}  // namespace raywright
