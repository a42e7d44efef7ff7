// A thin matte sheet, which scatters light to both sides.
#pragma once

#include "kernel/bsdf/lobe.h"
#include "math/warp.h"
#include "scene/material.h"

namespace raywright {

template <typename F>
class TranslucentBsdf {
 public:
  static bool is_for(const MaterialValues& material) { return material.kind == Material::Kind::kTranslucent; }

  /// If the two sides add up to more than 1, they share it.
  RW_KERNEL explicit TranslucentBsdf(const VertexOf<F>& vertex) {
    const Vec3<F> onwards = vertex.value(&MaterialValues::transmit);
    const Vec3<F> total = max(vertex.color + onwards, Vec3<F>::all(1));
    back_ = vertex.color / total;
    onwards_ = onwards / total;
    onward_chance_ = share_of(max_component(onwards_), max_component(back_));
  }

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL Vec3<F> matte() const { return back_; }

  RW_KERNEL BsdfEvalOf<F> eval(Vec3<F> in) const {
    const F lambert = abs(in.z) * kInvPi;
    return {pick(in.z < 0, onwards_, back_) * lambert,
            pick(in.z < 0, onward_chance_, 1 - onward_chance_) * lambert};
  }

  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    const F side = pick(choose(onward_chance_, u.x), F(-1), F(1));
    const Vec3<F> in = sample_cosine_hemisphere(u) * side;
    return sample_along(in, eval(in));
  }

 private:
  Vec3<F> back_, onwards_;
  F onward_chance_;
};

}  // namespace raywright
