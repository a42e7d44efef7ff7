// Lambert's ideal matte surface, which may be a thin sheet that also lets light through.
#pragma once

#include "kernel/materials/scatter.h"
#include "math/warp.h"

namespace raywright {

template <typename F>
struct DiffuseBsdfOf {
  Vec3<F> color;

  RW_KERNEL static Like<bool, F> sharp() { return false; }
  RW_KERNEL Vec3<F> matte() const { return color; }

  RW_KERNEL ResponseOf<F> respond(Vec3<F> in) const {
    const F density = max(in.z, F(0)) * kInvPi;
    return {color * density, density};
  }

  RW_KERNEL ScatterOf<F> sample(Vec2<F> u) const {
    const Vec3<F> in = sample_cosine_hemisphere(u);
    return {in, color, in.z * kInvPi};
  }
};

using DiffuseBsdf = DiffuseBsdfOf<float>;

class TranslucentBsdf {
 public:
  /// If the two add up to more than 1, they share it.
  RW_KERNEL TranslucentBsdf(Color back, Color onwards) {
    const Color total = max(back + onwards, Color::all(1));
    back_ = back / total;
    onwards_ = onwards / total;
    onward_chance_ = share_of(max_component(onwards_), max_component(back_));
  }

  RW_KERNEL static bool sharp() { return false; }
  RW_KERNEL Color matte() const { return back_; }

  RW_KERNEL Response respond(Vec3f in) const {
    const float lambert = std::abs(in.z) * kInvPi;
    return in.z < 0 ? Response{onwards_ * lambert, onward_chance_ * lambert}
                    : Response{back_ * lambert, (1 - onward_chance_) * lambert};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const float side = choose(onward_chance_, u.x) ? -1 : 1;
    const Vec3f in = sample_cosine_hemisphere(u) * side;
    return scatter_along(in, respond(in));
  }

 private:
  Color back_, onwards_;
  float onward_chance_;
};

}  // namespace raywright
