// An opaque surface by glTF's metallic-roughness model, made to conserve energy.
//
// Facets reflect by GGX. What they lose by bouncing more than once comes back as a broad lobe, and the
// diffuse base gets only what the facets let through, on the way in and on the way out. Both are reciprocal
// (Kulla and Conty 2017, "Revisiting physically based shading at Imageworks").
#pragma once

#include "kernel/bsdf/ggx.h"
#include "kernel/bsdf/lobe.h"
#include "scene/material.h"

namespace raywright {

/// What PbrBsdf needs of a material, besides its colour.
template <typename F>
struct GlossOf {
  F roughness, metallic, specular;
  /// What the gloss of the part that is not metal reflects head-on.
  Vec3<F> f0;
};

template <typename F>
RW_KERNEL GlossOf<F> gloss_at(const VertexOf<F>& vertex) {
  const F ior = vertex.value(&MaterialValues::ior), specular = vertex.specular();
  return {vertex.roughness(), vertex.metallic(), specular,
          min(vertex.specular_color() * square((ior - 1) / (ior + 1)), Vec3<F>::all(1)) * specular};
}

template <typename F>
class PbrBsdf {
 public:
  using Rgb = Vec3<F>;

  static bool is_for(const MaterialValues& material) { return material.kind == Material::Kind::kPbr; }

  PbrBsdf() = default;
  RW_KERNEL explicit PbrBsdf(const VertexOf<F>& vertex)
      : PbrBsdf(vertex.world().tables->ggx_albedo, vertex.out, gloss_at(vertex), vertex.color) {}

  RW_STAGE PbrBsdf(const GgxAlbedoTable& table, const Vec3<F>& out, const GlossOf<F>& gloss, const Rgb& color)
      : table_(&table),
        out_(out),
        ggx_{square(gloss.roughness)},
        roughness_(GgxAlbedoTable::StepOf<F>::at(gloss.roughness)),
        f0_(mix(gloss.f0, color, gloss.metallic)),
        f90_(mix(gloss.specular, F(1), gloss.metallic)),
        gloss_f0_(max_component(gloss.f0)),
        gloss_f90_(gloss.specular) {
    const GgxAlbedoOf<F> average = roughness_.of(table.average);
    const GgxAlbedoOf<F> outwards = table.at(roughness_, out.z);
    const auto tint_of_bounces = [&](F f0, F f90) {
      const F fresnel = mix(f0, f90, 1.0F / 21);
      return square(fresnel) * average.total / (1 - fresnel * (1 - average.total));
    };
    gloss_bounces_ = tint_of_bounces(gloss_f0_, gloss_f90_);
    Rgb bounces = Rgb::all(gloss_bounces_);
    if (any(gloss.metallic > 0)) {
      const Rgb metal{tint_of_bounces(color.x, 1), tint_of_bounces(color.y, 1), tint_of_bounces(color.z, 1)};
      bounces = pick(gloss.metallic > 0, mix(bounces, metal, gloss.metallic), bounces);
    }
    bounces *= 1 - outwards.total;
    const Rgb base = color * ((1 - gloss.metallic) * through_gloss(outwards));
    const F tiny = std::numeric_limits<float>::epsilon();
    bounces_ = bounces * (1 / max(1 - average.total, tiny));
    base_ = base * (1 / max(through_gloss(average), tiny));

    const F glossy = outwards.reflected(max_component(f0_), f90_);
    const F broad = max_component(base + bounces);
    glossy_chance_ = pick(broad > 0, glossy / (glossy + broad), F(1));
  }

  RW_KERNEL Like<bool, F> is_delta() const { return ggx_.smooth() && glossy_chance_ == 1; }
  RW_KERNEL Rgb matte() const { return base_ * through_gloss(roughness_.of(table_->average)); }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    if (!any(in.z > 0)) return {};
    const GgxAlbedoOf<F> inwards = table_->at(roughness_, max(in.z, F(0)));
    const F lambert = in.z * kInvPi;
    BsdfEvalOf<F> response{(base_ * through_gloss(inwards) + bounces_ * (1 - inwards.total)) * lambert,
                           (1 - glossy_chance_) * lambert};
    if (any(!ggx_.smooth())) {
      const auto [share, pdf, cosine] = ggx_.reflection(out_, in);
      response +=
          pick(ggx_.smooth(), BsdfEvalOf<F>{}, BsdfEvalOf<F>{fresnel(cosine) * share, glossy_chance_ * pdf});
    }
    return pick(in.z > 0, response, BsdfEvalOf<F>{});
  }

  RW_STAGE BsdfSampleOf<F> sample(Vec2<F> u) const {
    const auto glossy = choose(glossy_chance_, u.x);
    const auto mirrors = glossy && ggx_.smooth();
    Vec3<F> in;
    if (any(!glossy)) in = sample_cosine_hemisphere(u);
    if (any(glossy && !mirrors)) in = pick(glossy, reflect(out_, ggx_.sample_visible(out_, u)), in);
    const BsdfSampleOf<F> scatter = sample_along(in, eval(in));
    if (!any(mirrors)) return scatter;
    return pick(mirrors, BsdfSampleOf<F>{mirrored(out_), fresnel(out_.z) / glossy_chance_, kInfinity},
                scatter);
  }

 private:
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
  F glossy_chance_;
};

}  // namespace raywright
