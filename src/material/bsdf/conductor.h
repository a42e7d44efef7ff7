// A metal by Fresnel's equations for a complex index. Light that bounces between its facets is lost.
#pragma once

#include "material/bsdf/facets.h"
#include "material/bsdf/pbr_base.h"

namespace raywright {

struct Conductor {
  static constexpr Heading kHeading{"conductor", "A metal by its measured index; aluminium by default"};

  Color eta{1.658F, 0.880F, 0.521F}, k{9.224F, 6.270F, 4.837F};
  /// In place of those, the colour is what it reflects head-on, as in pbrt.
  bool is_by_color = false;
  Input<float> roughness = 0;
  FacetModel facets{};

  void declare(auto& schema, auto& material) {
    material.color = Color::all(1);
    schema.color({"eta", "The index's real part"}, eta, {0, 1000});
    schema.color({"k", "Its imaginary part"}, k, {0, 1000});
    schema.input({"color", "Tints it"}, material.color, kZeroToOne);
    schema.input({"roughness"}, roughness, kZeroToOne);
    facets.declare(schema);
  }
  BsdfTraits traits() const {
    return {.has_matte_lobe = false, .is_anisotropic = facets.is_anisotropic(), .roughness = roughness};
  }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    return classic_gloss({vertex.read(&Conductor::roughness), 1, 1, {}}, Metal<float>(vertex).reflectance(1),
                         vertex.out.z);
  }

  template <typename F>
  struct Metal {
    Vec3<F> eta, k, tint;

    RW_KERNEL explicit Metal(const VertexOf<F>& vertex)
        : eta(vertex.read(&Conductor::eta)), k(vertex.read(&Conductor::k)), tint(vertex.color) {
      const MaskOf<F> by_color = vertex.read(&Conductor::is_by_color);
      for (int i = 0; i < 3 && any(by_color); ++i) {
        eta[i] = pick(by_color, F(1), eta[i]);
        k[i] = pick(by_color, 2 * sqrt(tint[i] / max(1 - tint[i], F(1e-4F))), k[i]);
        tint[i] = pick(by_color, F(1), tint[i]);
      }
    }

    RW_KERNEL Vec3<F> reflectance(F cosine) const {
      return tint * Vec3<F>{conductor_reflectance(cosine, eta.x, k.x),
                            conductor_reflectance(cosine, eta.y, k.y),
                            conductor_reflectance(cosine, eta.z, k.z)};
    }
  };

  template <typename F>
  class Bsdf;

  bool operator==(const Conductor&) const = default;
};

template <typename F>
class Conductor::Bsdf {
 public:
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out),
        metal_(vertex),
        facets_(FacetsOf<F>::template at<Conductor>(vertex, vertex.read(&Conductor::roughness))) {}

  RW_KERNEL MaskOf<F> is_delta() const { return facets_.smooth(); }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL static Vec3<F> matte() { return {}; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const MaskOf<F> lanes = in.z > 0 && !is_delta();
    if (!any(lanes)) return {};
    const auto [share, pdf, cosine] = facets_.reflection(out_, in);
    return pick(lanes, BsdfEvalOf<F>{metal_.reflectance(cosine) * share, pdf}, BsdfEvalOf<F>{});
  }

  RW_STAGE BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    BsdfSampleOf<F> result;
    if (any(!is_delta())) {
      const Vec3<F> in = reflect(out_, facets_.sample_visible(out_, u));
      result = sample_along(in, eval(in));
    }
    if (!any(is_delta())) return result;
    return pick(is_delta(), BsdfSampleOf<F>{mirrored(out_), metal_.reflectance(out_.z), kInfinity}, result);
  }

 private:
  Vec3<F> out_;
  Metal<F> metal_;
  FacetsOf<F> facets_;
};

}  // namespace raywright
