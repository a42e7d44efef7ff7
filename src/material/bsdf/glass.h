// The boundary between two clear media, smooth or rough (Walter et al. 2007).
#pragma once

#include <bit>

#include "material/bsdf/classic.h"
#include "material/bsdf/fresnel.h"
#include "material/bsdf/ggx.h"
#include "material/medium.h"
#include "math/random.h"

namespace raywright {

/// The share of light that rough glass of one roughness and index loses between its facets, from outside and
/// from inside, at even steps of the cosine.
struct GlassLoss {
  std::array<std::array<float, GgxAlbedoTable::kSteps + 1>, 2> by_angle;
  /// Weighted by the cosine.
  std::array<float, 2> average;
};

struct Glass {
  static constexpr Heading kHeading{"glass", "A clear or cloudy solid, with exact Fresnel terms"};

  Input<float> roughness = 0;

  void declare(auto& schema, auto& material) {
    material.color = Color::all(1);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
    schema.input({"roughness"}, roughness, kZeroToOne);
    material.declare_dispersion(schema);
    material.interior.declare(schema);
  }
  BsdfTraits traits() const {
    return {.refracts = true, .is_clear = true, .has_matte_lobe = false, .roughness = roughness};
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
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex) : Bsdf(vertex, vertex.read(&Glass::roughness)) {}

  RW_STAGE Bsdf(const VertexOf<F>& vertex, F roughness, F anisotropy = 0)
      : out_(vertex.out), eta_(vertex.eta), tint_(vertex.color), is_inside_(vertex.side < 0) {
    ggx_ = pick(abs(eta_ - 1) < kLeastContrast, GgxOf<F>{0}, GgxOf<F>::of(roughness, anisotropy));
    // The tables are for this material in air. They are at even steps of roughness, or just one.
    const Mask is_in_air =
        abs(pick(is_inside_, 1 / eta_, eta_) - vertex.ior() * vertex.ior_scale) < kLeastContrast;
    losses_ = per_lane(!ggx_.smooth() && is_in_air, [&](int lane) -> const GlassLoss* {
      const auto all = lane_of(vertex.surface.material, lane)->glass_losses;
      return all.empty() ? nullptr
                         : &all[std::lround(lane_of(roughness, lane) * static_cast<float>(all.size() - 1))];
    });
    if (!any(losses_ != nullptr)) return;
    lost_ = loss(is_inside_, out_.z);
    const auto average = look_up(losses_, [](const GlassLoss* own) {
      return own != nullptr ? own->average : std::array{1.0F, 1.0F};
    });
    near_weight_ = pick(is_inside_, average[1], average[0]);
    total_weight_ = near_weight_ + square(eta_) * pick(is_inside_, average[0], average[1]);
  }

  RW_KERNEL Mask is_delta() const { return ggx_.smooth(); }
  RW_KERNEL static Mask is_clear() { return true; }
  RW_KERNEL static Vec3<F> matte() { return {}; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    if (!any(!ggx_.smooth())) return {};
    const Mask through = in.z < 0;
    BsdfEvalOf<F> sum;
    if (any(!through)) sum = reflection(in);
    if (any(through)) sum = pick(through, transmission(in), sum);
    if (any(lost_ > 0)) {
      // What was lost comes back evenly, more of it on the denser side, which keeps the whole reciprocal.
      const F lambert = abs(in.z) * kInvPi / total_weight_;
      const F regained = lost_ * loss(is_inside_ == !through, abs(in.z)) * lambert;
      sum =
          pick(lost_ > 0,
               BsdfEvalOf<F>{
                   sum.value + Vec3<F>::all(regained),
                   mix(sum.pdf, lambert * pick(through, total_weight_ - near_weight_, near_weight_), lost_)},
               sum);
    }
    sum.value = pick(through, sum.value * tint_, sum.value);
    return pick(ggx_.smooth(), BsdfEvalOf<F>{}, sum);
  }

  RW_STAGE BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    BsdfSampleOf<F> result;
    if (any(!ggx_.smooth())) result = sample_rough(u);
    if (any(ggx_.smooth())) result = pick(ggx_.smooth(), sample_smooth(u.x), result);
    return result;
  }

 private:
  /// Between media more alike than this, roughness spreads light too little for single precision.
  static constexpr float kLeastContrast = 1e-3F;

  RW_KERNEL BsdfSampleOf<F> sample_smooth(F u) const {
    const RefractionOf<F> bent = refraction(out_.z, eta_);
    // Radiance is denser in the denser medium.
    return pick(u < bent.reflectance, BsdfSampleOf<F>{mirrored(out_), Vec3<F>::all(1), kInfinity},
                BsdfSampleOf<F>{bent.direction(out_, {0, 0, 1}, eta_), tint_ / square(eta_), kInfinity});
  }

  RW_KERNEL BsdfSampleOf<F> sample_rough(Vec2<F> u) const {
    using U = Like<uint32_t, F>;
    const Mask is_regained = choose(lost_, u.x);
    // The facet takes both numbers, so the choice at it is made from their last bits.
    const Vec3<F> facet = ggx_.sample_visible(out_, u);
    const RefractionOf<F> bent = refraction(dot(out_, facet), eta_);
    const U bits = scatter_bits(scatter_bits(std::bit_cast<U>(u.x)) + std::bit_cast<U>(u.y) * 0x9e3779b9U);
    const Mask reflects = unit_float(bits) < bent.reflectance;
    Vec3<F> in = pick(reflects, reflect(out_, facet), bent.direction(out_, facet, eta_));
    const Mask is_valid = is_regained || reflects == (in.z > 0);
    if (any(is_regained)) {
      const F side = pick(choose(near_weight_ / total_weight_, u.x), F(1), F(-1));
      in = pick(is_regained, sample_cosine_hemisphere(u) * side, in);
    }
    return pick(is_valid, sample_along(in, eval(in)), BsdfSampleOf<F>{});
  }

  RW_KERNEL BsdfEvalOf<F> reflection(Vec3<F> in) const {
    const auto [share, pdf, cosine] = ggx_.reflection(out_, in);
    const F reflectance = refraction(cosine, eta_).reflectance;
    return {Vec3<F>::all(reflectance * share), reflectance * pdf};
  }

  RW_KERNEL BsdfEvalOf<F> transmission(Vec3<F> in) const {
    const Vec3<F> between = out_ + in * eta_;
    const Vec3<F> facet = normalize(between) * copysign(F(1), between.z);
    const F cos_out = dot(out_, facet), cos_in = -dot(in, facet);
    const F common = 4 * ggx_.ndf(facet) * (1 - refraction(cos_out, eta_).reflectance) * cos_out * cos_in /
                     dot(between, between);
    return pick(cos_out > 0 && cos_in > 0,
                BsdfEvalOf<F>{Vec3<F>::all(common * ggx_.visibility(out_, in) * -in.z),
                              common * square(eta_) * ggx_.reflection_pdf_factor(out_)},
                BsdfEvalOf<F>{});
  }

  RW_KERNEL F loss(Mask from_inside, F cosine) const {
    const auto step = GgxAlbedoTable::StepOf<F>::at(cosine);
    const Like<int, F> index =
        step.index + pick(from_inside, Like<int, F>(GgxAlbedoTable::kSteps + 1), Like<int, F>(0));
    F share = 0;
    for_each_distinct(losses_ != nullptr, losses_, [&](const GlassLoss* own, Mask lanes) {
      const float* table = own->by_angle[0].data();
      share = pick(lanes, mix(gather(table, index), gather(table + 1, index), step.fraction), share);
    });
    return share;
  }

  Vec3<F> out_;
  F eta_;
  Vec3<F> tint_;
  GgxOf<F> ggx_;
  Mask is_inside_;
  Like<const GlassLoss*, F> losses_ = nullptr;
  F lost_ = 0, near_weight_ = 0, total_weight_ = 0;
};

}  // namespace raywright
