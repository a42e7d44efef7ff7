// Lambert's lobe on the far side of a thin sheet.
#pragma once

#include "material/bsdf/classic.h"
#include "math/warp.h"

namespace raywright {

struct DiffuseTransmission {
  static constexpr Heading kHeading{
      "diffuse_transmission",
      "A thin sheet that diffuses light onwards and reflects none, to blend with others"};

  static void declare(auto& schema, auto& material) { schema.input({"color"}, material.color, kZeroToOne); }
  static BsdfTraits traits() { return {.has_matte_lobe = false}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) { return {.diffuse_transmission = vertex.color}; }

  template <typename F>
  class Bsdf;

  bool operator==(const DiffuseTransmission&) const = default;
};

template <typename F>
class DiffuseTransmission::Bsdf {
 public:
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex) : color_(vertex.color) {}

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL static Vec3<F> matte() { return {}; }

  RW_KERNEL BsdfEvalOf<F> eval(Vec3<F> in) const {
    const F pdf = max(-in.z, F(0)) * kInvPi;
    return {color_ * pdf, pdf};
  }

  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    const Vec3<F> in = -sample_cosine_hemisphere(u);
    return {in, color_, -in.z * kInvPi};
  }

 private:
  Vec3<F> color_;
};

}  // namespace raywright
