// Lambert's ideal matte surface.
#pragma once

#include "material/bsdf/classic.h"
#include "math/warp.h"

namespace raywright {

struct Diffuse {
  static constexpr Heading kHeading{"diffuse", "Lambertian, on both sides"};

  static void declare(auto& schema, auto& material) {
    schema.input({"color"}, material.color, kZeroToOne);
    schema.flag({"catches_shadows", "The camera sees only the shadows on it"}, material.catches_shadows);
  }
  static BsdfTraits traits() { return {.is_dull = true}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) { return {.diffuse = vertex.color}; }

  template <typename F>
  class Bsdf;

  bool operator==(const Diffuse&) const = default;
};

template <typename F>
class Diffuse::Bsdf {
 public:
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex) : color_(vertex.color) {}

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL Vec3<F> matte() const { return color_; }
  RW_KERNEL static F matte_chance() { return 1; }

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
