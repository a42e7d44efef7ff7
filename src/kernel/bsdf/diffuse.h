// Lambert's ideal matte surface.
#pragma once

#include "kernel/bsdf/lobe.h"
#include "math/warp.h"
#include "scene/material.h"

namespace raywright {

template <typename F>
class DiffuseBsdf {
 public:
  static bool is_for(const MaterialValues& material) { return material.kind == Material::Kind::kDiffuse; }

  RW_KERNEL explicit DiffuseBsdf(const VertexOf<F>& vertex) : color_(vertex.color) {}

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL Vec3<F> matte() const { return color_; }

  RW_KERNEL BsdfEvalOf<F> eval(Vec3<F> in) const {
    const F pdf = max(in.z, F(0)) * kInvPi;
    return {color_ * pdf, pdf};
  }

  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    const Vec3<F> in = sample_cosine_hemisphere(u);
    return {in, color_, in.z * kInvPi};
  }

 private:
  Vec3<F> color_;
};

}  // namespace raywright
