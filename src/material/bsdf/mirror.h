// The ideal mirror. A surface that only glows is a black one.
#pragma once

#include "material/bsdf/classic.h"

namespace raywright {

struct Mirror {
  static constexpr Heading kHeading{"mirror", "The same reflectance at every angle"};

  static void declare(auto& schema, auto& material) {
    material.color = Color::all(1);
    schema.input({"color"}, material.color, kZeroToOne);
  }
  static BsdfTraits traits() { return {.has_matte_lobe = false, .roughness = 0}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    if (vertex.is_unlit()) return {};
    return ClassicTerms{.mirror = vertex.color}.with_gloss(vertex.color, 0);
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Mirror&) const = default;
};

template <typename F>
class Mirror::Bsdf {
 public:
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out), color_(pick(vertex.is_unlit(), Vec3<F>{}, vertex.color)) {}

  RW_KERNEL static MaskOf<F> is_delta() { return true; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL static Vec3<F> matte() { return {}; }
  RW_KERNEL static BsdfEvalOf<F> eval(Vec3<F> /*in*/) { return {}; }
  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> /*u*/) const { return {mirrored(out_), color_, kInfinity}; }

 private:
  Vec3<F> out_, color_;
};

}  // namespace raywright
