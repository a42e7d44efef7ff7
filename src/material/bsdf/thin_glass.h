// A smooth pane with no thickness. Its reflectance counts all the bounces between its two faces.
#pragma once

#include "material/bsdf/classic.h"
#include "material/bsdf/fresnel.h"
#include "material/medium.h"

namespace raywright {

struct ThinGlass {
  static constexpr Heading kHeading{"thin_glass", "A smooth pane, made of one surface"};

  Input<Color> gloss = Color::all(1);

  void declare(auto& schema, auto& material) {
    material.color = Color::all(1);
    schema.input({"color", "Tints what goes through"}, material.color, kZeroToOne);
    schema.input({"gloss", "Tints what it reflects"}, gloss, kZeroToOne);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
  }
  static BsdfTraits traits() { return {.is_clear = true, .has_matte_lobe = false, .roughness = 0}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    const float share = reflectance(vertex);
    const Color mirror = vertex.read(&ThinGlass::gloss) * share;
    return ClassicTerms{.mirror = mirror, .clear = vertex.color * (1 - share)}.with_gloss(mirror, 0);
  }

  template <typename F>
  RW_KERNEL static F reflectance(const VertexOf<F>& vertex) {
    const F one_face = refraction(vertex.out.z, vertex.ior()).reflectance;
    return 2 * one_face / (1 + one_face);
  }

  template <typename F>
  class Bsdf;

  bool operator==(const ThinGlass&) const = default;
};

template <typename F>
class ThinGlass::Bsdf {
 public:
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out),
        gloss_(vertex.read(&ThinGlass::gloss)),
        tint_(vertex.color),
        share_(reflectance(vertex)) {}

  RW_KERNEL static MaskOf<F> is_delta() { return true; }
  RW_KERNEL static MaskOf<F> is_clear() { return true; }
  RW_KERNEL static Vec3<F> matte() { return {}; }
  RW_KERNEL static BsdfEvalOf<F> eval(Vec3<F> /*in*/) { return {}; }
  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    return pick(u.x < share_, BsdfSampleOf<F>{mirrored(out_), gloss_, kInfinity},
                BsdfSampleOf<F>{-out_, tint_, kInfinity});
  }

 private:
  Vec3<F> out_, gloss_, tint_;
  F share_;
};

}  // namespace raywright
