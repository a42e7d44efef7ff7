// The boundary between two clear media, smooth or rough (Walter et al. 2007).
#pragma once

#include "material/bsdf/classic.h"
#include "material/bsdf/facets.h"
#include "material/bsdf/fresnel.h"
#include "material/medium.h"
#include "math/random.h"

namespace raywright {

struct Glass {
  static constexpr Heading kHeading{"glass", "A clear or cloudy solid, with exact Fresnel terms"};

  Input<float> roughness = 0;
  /// Only files set these. Light that bounces between the facets is given back only for the default model.
  FacetModel facets{};
  bool regains_bounces = true;
  Input<Color> gloss = Color::all(1);

  void declare(auto& schema, auto& material) {
    material.color = Color::all(1);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
    schema.input({"roughness"}, roughness, kZeroToOne);
    material.declare_dispersion(schema);
    material.interior.declare(schema);
  }
  BsdfTraits traits() const {
    return {.refracts = true,
            .is_clear = true,
            .has_matte_lobe = false,
            .is_anisotropic = facets.is_anisotropic(),
            .regains_bounces = regains_bounces,
            .roughness = roughness};
  }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    return ClassicTerms{.clear = vertex.color}.with_gloss(Color::all(head_on_reflectance(vertex.ior())),
                                                          vertex.read(&Glass::roughness));
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Glass&) const = default;
};

template <typename F>
class Glass::Bsdf {
 public:
  using Mask = MaskOf<F>;

  Bsdf() = default;
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex) {
    const F roughness = vertex.read(&Glass::roughness);
    *this = {vertex, FacetsOf<F>::template at<Glass>(vertex, roughness), roughness, vertex.color};
    gloss_ = vertex.read(&Glass::gloss);
  }

  RW_STAGE Bsdf(const VertexOf<F>& vertex, const FacetsOf<F>& facets, F roughness, const Vec3<F>& tint)
      : out_(vertex.out), eta_(vertex.eta), tint_(tint), facets_(facets), is_inside_(vertex.bsdf_side < 0) {
    facets_.ggx = pick(abs(eta_ - 1) < kLeastContrast, GgxOf<F>{0}, facets.ggx);
    // The tables are for this material in air.
    const Mask is_in_air =
        abs(pick(is_inside_, 1 / eta_, eta_) - vertex.ior() * vertex.ior_scale) < kLeastContrast;
    losses_ = {vertex, roughness, !facets_.smooth() && is_in_air};
    if (!any(losses_.exist())) return;
    lost_ = losses_.at(is_inside_, out_.z);
    const std::array<F, 2> average = losses_.averages();
    near_weight_ = pick(is_inside_, average[1], average[0]);
    total_weight_ = near_weight_ + square(eta_) * pick(is_inside_, average[0], average[1]);
  }

  RW_KERNEL Mask is_delta() const { return facets_.smooth(); }
  RW_KERNEL static Mask is_clear() { return true; }
  RW_KERNEL static Vec3<F> matte() { return {}; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    if (!any(!facets_.smooth())) return {};
    const Mask through = in.z < 0;
    BsdfEvalOf<F> sum;
    if (any(!through)) sum = reflection(in);
    if (any(through)) sum = pick(through, transmission(in), sum);
    if (any(lost_ > 0)) {
      // What was lost comes back evenly, more of it on the denser side, which keeps the whole reciprocal.
      const F lambert = abs(in.z) * kInvPi / total_weight_;
      const F regained = lost_ * losses_.at(is_inside_ == !through, abs(in.z)) * lambert;
      sum =
          pick(lost_ > 0,
               BsdfEvalOf<F>{
                   sum.value + Vec3<F>::all(regained),
                   mix(sum.pdf, lambert * pick(through, total_weight_ - near_weight_, near_weight_), lost_)},
               sum);
    }
    sum.value *= pick(through, tint_, gloss_);
    return pick(facets_.smooth(), BsdfEvalOf<F>{}, sum);
  }

  RW_STAGE BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    BsdfSampleOf<F> result;
    if (any(!facets_.smooth())) result = sample_rough(u);
    if (any(facets_.smooth())) result = pick(facets_.smooth(), sample_smooth(u.x), result);
    return result;
  }

 private:
  /// Between media more alike than this, roughness spreads light too little for single precision.
  static constexpr float kLeastContrast = 1e-3F;

  RW_KERNEL BsdfSampleOf<F> sample_smooth(F u) const {
    const RefractionOf<F> bent = refraction(out_.z, eta_);
    // Radiance is denser in the denser medium.
    return pick(u < bent.reflectance, BsdfSampleOf<F>{mirrored(out_), gloss_, kInfinity},
                BsdfSampleOf<F>{bent.direction(out_, {0, 0, 1}, eta_), tint_ / square(eta_), kInfinity});
  }

  RW_KERNEL BsdfSampleOf<F> sample_rough(Vec2<F> u) const {
    const Mask is_regained = choose(lost_, u.x);
    const Vec3<F> facet = facets_.sample_visible(out_, u);
    const RefractionOf<F> bent = refraction(dot(out_, facet), eta_);
    const Mask reflects = third_number(u) < bent.reflectance;
    Vec3<F> in = pick(reflects, reflect(out_, facet), bent.direction(out_, facet, eta_));
    const Mask is_valid = is_regained || reflects == (in.z > 0);
    if (any(is_regained)) {
      const F side = pick(choose(near_weight_ / total_weight_, u.x), F(1), F(-1));
      in = pick(is_regained, sample_cosine_hemisphere(u) * side, in);
    }
    return pick(is_valid, sample_along(in, eval(in)), BsdfSampleOf<F>{});
  }

  RW_KERNEL BsdfEvalOf<F> reflection(Vec3<F> in) const {
    const auto [share, pdf, cosine] = facets_.reflection(out_, in);
    const F reflectance = refraction(cosine, eta_).reflectance;
    return {Vec3<F>::all(reflectance * share), reflectance * pdf};
  }

  RW_KERNEL BsdfEvalOf<F> transmission(Vec3<F> in) const {
    const Vec3<F> between = out_ + in * eta_;
    const Vec3<F> facet = normalize(between) * copysign(F(1), between.z);
    const F cos_out = dot(out_, facet), cos_in = -dot(in, facet);
    const F common = 4 * facets_.ndf(facet) * (1 - refraction(cos_out, eta_).reflectance) * cos_out * cos_in /
                     dot(between, between);
    return pick(cos_out > 0 && cos_in > 0,
                BsdfEvalOf<F>{Vec3<F>::all(common * facets_.visibility(out_, in) * -in.z),
                              common * square(eta_) * facets_.reflection_pdf_factor(out_)},
                BsdfEvalOf<F>{});
  }

  Vec3<F> out_;
  F eta_;
  Vec3<F> tint_, gloss_ = Vec3<F>::all(1);
  FacetsOf<F> facets_;
  Mask is_inside_;
  FacetTablesOf<F> losses_;
  F lost_ = 0, near_weight_ = 0, total_weight_ = 0;
};

}  // namespace raywright
