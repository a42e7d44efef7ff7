// A thin matte sheet, which scatters light to both sides.
#pragma once

#include "material/bsdf/classic.h"
#include "math/warp.h"

namespace raywright {

struct Translucent {
  static constexpr Heading kHeading{"translucent", "A thin sheet that lets diffuse light through"};

  Input<Color> transmit = Color::all(0.4F);

  void declare(auto& schema, auto& material) {
    material.color = transmit;
    schema.input({"color", "What it scatters back"}, material.color, kZeroToOne);
    schema.input({"transmit", "What it scatters onwards"}, transmit, kZeroToOne);
  }
  static BsdfTraits traits() { return {.is_dull = true}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    return {.diffuse = vertex.color, .diffuse_transmission = vertex.read(&Translucent::transmit)};
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Translucent&) const = default;
};

template <typename F>
class Translucent::Bsdf {
 public:
  /// If the two sides add up to more than 1, they share it.
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex) {
    const Vec3<F> onwards = vertex.read(&Translucent::transmit);
    const Vec3<F> total = max(vertex.color + onwards, Vec3<F>::all(1));
    back_ = vertex.color / total;
    onwards_ = onwards / total;
    onward_chance_ = share_of(max_component(onwards_), max_component(back_));
  }

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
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
