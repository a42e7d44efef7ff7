// An opaque surface by glTF's metallic-roughness model, made to conserve energy.
//
// Facets reflect by GGX. What they lose by bouncing more than once comes back as a broad lobe, and the
// diffuse base gets only what the facets let through, on the way in and on the way out. Both are reciprocal
// (Kulla and Conty 2017, "Revisiting physically based shading at Imageworks").
#pragma once

#include "material/bsdf/classic.h"
#include "material/bsdf/fresnel.h"
#include "material/bsdf/ggx.h"

namespace raywright {

/// PbrBase's parameters at one point.
template <typename F>
struct GlossOf {
  F roughness, metallic, specular;
  /// What the gloss of the part that is not metal reflects head-on.
  Vec3<F> f0;
  F anisotropy = 0;
};

/// From this roughness up, what is not metal mirrors nothing that can be made out.
inline constexpr float kBlurringRoughness = 0.3F;

/// Rough reflections cannot be traced with one ray, so they turn diffuse by degrees. `opaque` is the share
/// that is not clear, and `coat` what a coat above reflects.
RW_KERNEL ClassicTerms classic_gloss(const GlossOf<float>& gloss, Color color, float cosine, float opaque = 1,
                                     float coat = 0) {
  const auto [roughness, metallic, specular, gloss_f0, anisotropy] = gloss;
  const Color f0 = mix(gloss_f0, color, metallic);
  const Color fresnel = mix(f0, Color::all(mix(specular, 1.0F, metallic)), schlick_weight(cosine));
  const float sharp = smoothstep(kBlurringRoughness * (1 + metallic), 0.0F, roughness);
  const Color mirror = mix(fresnel * (sharp * opaque), Color::all(1), coat);
  const Color diffuse =
      color * ((opaque - metallic) * (1 - max_component(mirror))) + f0 * (opaque * (1 - sharp) * 0.6F);
  return ClassicTerms{.diffuse = diffuse, .mirror = mirror}.with_gloss(f0, roughness);
}

/// For a BSDF of facets and a broad lobe. `mirrored_color()` is what the facets reflect if they are smooth.
template <typename Bsdf, typename Facets, typename F, typename MirroredColor>
RW_KERNEL BsdfSampleOf<F> sample_gloss_over_base(const Bsdf& bsdf, const Facets& facets, const Vec3<F>& out,
                                                 F glossy_chance, Vec2<F> u,
                                                 const MirroredColor& mirrored_color) {
  const auto glossy = choose(glossy_chance, u.x);
  const auto mirrors = glossy && facets.smooth();
  Vec3<F> in;
  if (any(!glossy)) in = sample_cosine_hemisphere(u);
  if (any(glossy && !mirrors)) in = pick(glossy, reflect(out, facets.sample_visible(out, u)), in);
  const BsdfSampleOf<F> scatter = sample_along(in, bsdf.eval(in));
  if (!any(mirrors)) return scatter;
  return pick(mirrors, BsdfSampleOf<F>{mirrored(out), mirrored_color() / glossy_chance, kInfinity}, scatter);
}

/// A Pbr with no layers compiles to this. By itself, scenes know it as a metal.
struct PbrBase {
  static constexpr Heading kHeading{"metal", "Tinted head-on, and white at grazing angles"};

  /// From 0, a mirror finish, to 1. Its square is GGX's alpha.
  Input<float> roughness = 0.5F;
  Input<float> metallic = 0;
  /// Scale the gloss of what is not metal: at every angle, and head-on.
  Input<float> specular = 1;
  Input<Color> specular_color = Color::all(1);

  void declare(auto& schema, auto& material) {
    *this = {.roughness = 0.25F, .metallic = 1};
    schema.input({"color"}, material.color, kZeroToOne);
    schema.input({"roughness"}, roughness, kZeroToOne);
  }
  BsdfTraits traits() const {
    return {
        .has_matte_lobe = metallic != 1,
        .is_dull = metallic.value == 0 && !roughness.is_textured() && roughness.value >= kBlurringRoughness,
        .roughness = roughness};
  }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    return classic_gloss(gloss_at(vertex), vertex.color, vertex.out.z);
  }

  /// `owner` is the member of another BSDF that holds it, if one does.
  template <typename F, typename... Owner>
  RW_KERNEL static GlossOf<F> gloss_at(const VertexOf<F>& vertex, Owner... owner) {
    const F scale = vertex.read(owner..., &PbrBase::specular);
    const Vec3<F> f0 = vertex.read(owner..., &PbrBase::specular_color) * head_on_reflectance(vertex.ior());
    return {vertex.read(owner..., &PbrBase::roughness), vertex.read(owner..., &PbrBase::metallic), scale,
            min(f0, Vec3<F>::all(1)) * scale};
  }

  /// Facets that are as rough as these, and reflect all.
  template <typename F>
  RW_KERNEL static GlossOf<F> white_facets(const GlossOf<F>& gloss) {
    return {gloss.roughness, 1, 1, Vec3<F>::all(1), gloss.anisotropy};
  }

  template <typename F>
  class Bsdf;

  bool operator==(const PbrBase&) const = default;
};

template <typename F>
class PbrBase::Bsdf {
 public:
  using Rgb = Vec3<F>;

  Bsdf() = default;
  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : Bsdf(vertex.world().tables->ggx_albedo, vertex.out, gloss_at(vertex), vertex.color) {}

  /// The diffuse lobe gets `diffuse_share` of what the gloss lets through.
  RW_STAGE Bsdf(const GgxAlbedoTable& table, const Vec3<F>& out, const GlossOf<F>& gloss, const Rgb& color,
                F diffuse_share = 1)
      : table_(&table),
        out_(out),
        ggx_(GgxOf<F>::of(gloss.roughness, gloss.anisotropy)),
        roughness_(GgxAlbedoTable::StepOf<F>::at(gloss.roughness)),
        f0_(mix(gloss.f0, color, gloss.metallic)),
        f90_(mix(gloss.specular, F(1), gloss.metallic)),
        gloss_f0_(max_component(gloss.f0)),
        gloss_f90_(gloss.specular) {
    F regained = 1;
    if (any(gloss.anisotropy > 0)) {
      // The table is of isotropic facets. Those with the same mean square slope lose up to half as much
      // again, so giving all of that back would gain energy.
      const F even = sqrt(ggx_.alpha * sqrt((1 + square(ggx_.elongation)) * 0.5F));
      roughness_ = GgxAlbedoTable::StepOf<F>::at(pick(gloss.anisotropy > 0, even, gloss.roughness));
      regained = (2 + 1 / ggx_.elongation) / 3;
    }
    const GgxAlbedoOf<F> average = roughness_.of(table.average);
    const GgxAlbedoOf<F> outwards = albedo_along(out);
    const auto tint_of_bounces = [&](F f0, F f90) {
      const F fresnel = mix(f0, f90, 1.0F / 21);
      return regained * square(fresnel) * average.total / (1 - fresnel * (1 - average.total));
    };
    gloss_bounces_ = tint_of_bounces(gloss_f0_, gloss_f90_);
    Rgb bounces = Rgb::all(gloss_bounces_);
    if (any(gloss.metallic > 0)) {
      const Rgb metal{tint_of_bounces(color.x, 1), tint_of_bounces(color.y, 1), tint_of_bounces(color.z, 1)};
      bounces = pick(gloss.metallic > 0, mix(bounces, metal, gloss.metallic), bounces);
    }
    bounces *= 1 - outwards.total;
    const F entering = (1 - gloss.metallic) * through_gloss(outwards);
    const Rgb base = color * (entering * diffuse_share);
    const F tiny = std::numeric_limits<float>::epsilon();
    bounces_ = bounces * (1 / max(1 - average.total, tiny));
    entering_ = entering / max(through_gloss(average), tiny);
    base_ = color * (entering_ * diffuse_share);

    const F glossy = outwards.reflected(max_component(f0_), f90_);
    const F broad = max_component(base + bounces);
    glossy_chance_ = pick(broad > 0, glossy / (glossy + broad), F(1));
  }

  RW_KERNEL Like<bool, F> is_delta() const { return ggx_.smooth() && glossy_chance_ == 1; }
  RW_KERNEL F matte_chance() const { return 1 - glossy_chance_; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL Rgb matte() const { return base_ * through_gloss(roughness_.of(table_->average)); }

  /// What the gloss leaves of a white Lambertian lobe beneath it, for light that comes in on either side.
  RW_KERNEL F under_gloss(Vec3<F> in) const { return entering_ * through_gloss(albedo_along(in)); }

  /// The cosine at which one facet would reflect as all that are seen from this direction do, by Schlick's
  /// approximation.
  RW_KERNEL F mean_cosine(Vec3<F> direction) const {
    const auto [total, grazing] = albedo_along(direction);
    return pick(ggx_.smooth(), abs(direction.z), 1 - pow(max(grazing / total, F(1e-10F)), F(0.2F)));
  }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    if (!any(in.z > 0)) return {};
    const GgxAlbedoOf<F> inwards = albedo_along(in);
    const F lambert = in.z * kInvPi;
    BsdfEvalOf<F> sum{(base_ * through_gloss(inwards) + bounces_ * (1 - inwards.total)) * lambert,
                      (1 - glossy_chance_) * lambert};
    if (any(!ggx_.smooth())) {
      const auto [share, pdf, cosine] = ggx_.reflection(out_, in);
      sum +=
          pick(ggx_.smooth(), BsdfEvalOf<F>{}, BsdfEvalOf<F>{fresnel(cosine) * share, glossy_chance_ * pdf});
    }
    return pick(in.z > 0, sum, BsdfEvalOf<F>{});
  }

  RW_STAGE BsdfSampleOf<F> sample(Vec2<F> u) const {
    return sample_gloss_over_base(*this, ggx_, out_, glossy_chance_, u, [&] { return fresnel(out_.z); });
  }

 private:
  RW_KERNEL GgxAlbedoOf<F> albedo_along(Vec3<F> direction) const {
    F cosine = abs(direction.z);
    // Leaning along the smoother axis hides fewer facets.
    if (const MaskOf<F> lanes = ggx_.elongation > 1; any(lanes))
      cosine =
          pick(lanes, cosine / length(Vec3<F>{direction.x, direction.y / ggx_.elongation, cosine}), cosine);
    return table_->at(roughness_, cosine);
  }

  RW_KERNEL Rgb fresnel(F cosine) const { return mix(f0_, Rgb::all(f90_), schlick_weight(cosine)); }

  RW_KERNEL F through_gloss(GgxAlbedoOf<F> albedo) const {
    return max(1 - albedo.reflected(gloss_f0_, gloss_f90_) - gloss_bounces_ * (1 - albedo.total), F(0));
  }

  const GgxAlbedoTable* table_ = nullptr;
  Vec3<F> out_;
  GgxOf<F> ggx_;
  GgxAlbedoTable::StepOf<F> roughness_;
  Rgb f0_;
  F f90_;
  /// Of the part that is not metal.
  F gloss_f0_, gloss_f90_, gloss_bounces_;
  /// The two broad lobes, with all their factors that do not depend on the incoming direction.
  Rgb base_, bounces_;
  F entering_, glossy_chance_;
};

}  // namespace raywright
