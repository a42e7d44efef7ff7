// What every BSDF has. Each is a template over its number type, and is listed in bsdf.h:
//
// - `static bool is_for(const MaterialValues&)`: whether a material has this BSDF.
// - A constructor that reads the material's values at a `VertexOf<F>`.
// - `MaskOf<F> is_delta()`: whether it has only delta lobes, so that lights need no sampling.
// - `Vec3<F> matte()`: the albedo of the part that is as good as Lambertian.
// - `BsdfEvalOf<F> eval(Vec3<F> in)` and `BsdfSampleOf<F> sample(Vec2<F> u)`.
//
// Directions are unit vectors that point away from the surface, in a frame whose z is the shading normal on
// the side of `out`, the direction towards the eye.
#pragma once

#include "image/color.h"

namespace raywright {

template <typename F>
class VertexOf;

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
