// An opaque surface by glTF's metallic-roughness model, made to conserve energy.
//
// Facets reflect by GGX. What they lose by bouncing more than once comes back as a broad lobe, and the
// diffuse base gets only what the facets let through, on the way in and on the way out. Both are reciprocal
// (Kulla and Conty 2017, "Revisiting physically based shading at Imageworks").
#pragma once

#include "kernel/materials/ggx.h"
#include "kernel/materials/scatter.h"
#include "scene/material.h"

namespace raywright {

/// What the gloss of a material that is not metal reflects head-on.
RW_KERNEL Color gloss_f0(const MaterialValues& material) {
  return min(material.specular_color * square((material.ior - 1) / (material.ior + 1)), Color::all(1)) *
         material.specular;
}

class PbrBsdf {
 public:
  RW_KERNEL PbrBsdf(const GgxAlbedoTable& table, Vec3f out, const MaterialValues& material, Color color)
      : table_(&table),
        out_(out),
        ggx_{square(material.roughness)},
        roughness_(GgxAlbedoTable::Step::at(material.roughness)),
        f0_(mix(gloss_f0(material), color, material.metallic)),
        f90_(mix(material.specular, 1.0F, material.metallic)),
        gloss_f0_(max_component(gloss_f0(material))),
        gloss_f90_(material.specular) {
    const GgxAlbedo average = roughness_.of(table.average);
    const GgxAlbedo outwards = table.at(roughness_, out.z);
    const auto tint_of_bounces = [&](float f0, float f90) {
      const float fresnel = mix(f0, f90, 1.0F / 21);
      return square(fresnel) * average.total / (1 - fresnel * (1 - average.total));
    };
    gloss_bounces_ = tint_of_bounces(gloss_f0_, gloss_f90_);
    Color bounces = Color::all(gloss_bounces_);
    if (material.metallic > 0) {
      const Color metal{tint_of_bounces(color.x, 1), tint_of_bounces(color.y, 1),
                        tint_of_bounces(color.z, 1)};
      bounces = mix(bounces, metal, material.metallic);
    }
    bounces *= 1 - outwards.total;
    const Color base = color * ((1 - material.metallic) * through_gloss(outwards));
    constexpr float kTiny = std::numeric_limits<float>::epsilon();
    bounces_ = bounces * (1 / std::max(1 - average.total, kTiny));
    base_ = base * (1 / std::max(through_gloss(average), kTiny));

    const float glossy = outwards.reflected(max_component(f0_), f90_);
    const float broad = max_component(base + bounces);
    glossy_chance_ = broad > 0 ? glossy / (glossy + broad) : 1;
  }

  RW_KERNEL bool sharp() const { return ggx_.smooth() && glossy_chance_ == 1; }
  RW_KERNEL Color matte() const { return base_ * through_gloss(roughness_.of(table_->average)); }

  RW_KERNEL Response respond(Vec3f in) const {
    if (in.z <= 0) return {};
    const GgxAlbedo inwards = table_->at(roughness_, in.z);
    const float lambert = in.z * kInvPi;
    Response response{(base_ * through_gloss(inwards) + bounces_ * (1 - inwards.total)) * lambert,
                      (1 - glossy_chance_) * lambert};
    if (ggx_.smooth()) return response;
    const auto [share, density, cosine] = ggx_.reflection(out_, in);
    response.value += fresnel(cosine) * share;
    response.density += glossy_chance_ * density;
    return response;
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const bool glossy = choose(glossy_chance_, u.x);
    if (glossy && ggx_.smooth()) return {mirrored(out_), fresnel(out_.z) / glossy_chance_, kInfinity};
    const Vec3f in = glossy ? reflect(out_, ggx_.sample_visible(out_, u)) : sample_cosine_hemisphere(u);
    return scatter_along(in, respond(in));
  }

 private:
  RW_KERNEL Color fresnel(float cosine) const { return mix(f0_, Color::all(f90_), schlick_weight(cosine)); }

  RW_KERNEL float through_gloss(GgxAlbedo albedo) const {
    return std::max(1 - albedo.reflected(gloss_f0_, gloss_f90_) - gloss_bounces_ * (1 - albedo.total), 0.0F);
  }

  const GgxAlbedoTable* table_;
  Vec3f out_;
  Ggx ggx_;
  GgxAlbedoTable::Step roughness_;
  Color f0_;
  float f90_;
  /// Of the part that is not metal.
  float gloss_f0_, gloss_f90_, gloss_bounces_;
  /// The two broad lobes, with all their factors that do not depend on the incoming direction.
  Color base_, bounces_;
  float glossy_chance_;
};

}  // namespace raywright
