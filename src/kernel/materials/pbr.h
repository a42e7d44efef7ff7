// An opaque surface by glTF's metallic-roughness model, made to conserve energy.
//
// Facets reflect by GGX. What they lose by bouncing more than once comes back as a broad lobe, and the
// diffuse base gets only what the facets let through, on the way in and on the way out. Both are reciprocal
// (Kulla and Conty 2017, "Revisiting physically based shading at Imageworks").
#pragma once

#include "kernel/materials/ggx.h"
#include "kernel/materials/scatter.h"

namespace raywright {

class PbrBsdf {
 public:
  /// `coat_f0` is what the part that is not metal reflects head-on.
  RW_KERNEL PbrBsdf(const GgxAlbedoTable& table, Vec3f out, Color color, float metallic, float roughness,
                    float coat_f0)
      : table_(table),
        out_(out),
        ggx_{square(roughness)},
        roughness_(GgxAlbedoTable::Step::at(roughness)),
        f0_(mix(Color::all(coat_f0), color, metallic)),
        coat_f0_(coat_f0) {
    const GgxAlbedo average = roughness_.of(table.average);
    const GgxAlbedo outwards = table.at(roughness_, out.z);
    const auto tint_of_bounces = [&](float f0) {
      const float fresnel = mix(f0, 1.0F, 1.0F / 21);
      return square(fresnel) * average.total / (1 - fresnel * (1 - average.total));
    };
    coat_bounces_ = tint_of_bounces(coat_f0);
    Color bounces = Color::all(coat_bounces_);
    if (metallic > 0) {
      bounces =
          mix(bounces, Color{tint_of_bounces(color.x), tint_of_bounces(color.y), tint_of_bounces(color.z)},
              metallic);
    }
    bounces *= 1 - outwards.total;
    const Color base = color * ((1 - metallic) * through_coat(outwards));
    bounces_ = bounces * (1 / std::max(1 - average.total, std::numeric_limits<float>::min()));
    base_ = base * (1 / through_coat(average));

    const float glossy = mix(outwards.grazing, outwards.total, max_component(f0_));
    const float broad = max_component(base + bounces);
    glossy_chance_ = broad > 0 ? glossy / (glossy + broad) : 1;
  }

  RW_KERNEL bool sharp() const { return ggx_.smooth() && glossy_chance_ == 1; }

  RW_KERNEL Response respond(Vec3f in) const {
    if (in.z <= 0) return {};
    const GgxAlbedo inwards = table_.at(roughness_, in.z);
    const float lambert = in.z * kInvPi;
    Response response{(base_ * through_coat(inwards) + bounces_ * (1 - inwards.total)) * lambert,
                      (1 - glossy_chance_) * lambert};
    if (ggx_.smooth()) return response;
    const Vec3f facet = normalize(out_ + in);
    const float density = ggx_.density(facet);
    response.value += fresnel(dot(in, facet)) * (density * ggx_.visibility(out_.z, in.z) * in.z);
    response.density += glossy_chance_ * density * ggx_.reflection_density_factor(out_.z);
    return response;
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const bool glossy = choose(glossy_chance_, u.x);
    if (glossy && ggx_.smooth())
      return {{-out_.x, -out_.y, out_.z}, fresnel(out_.z) / glossy_chance_, kInfinity};
    const Vec3f in = glossy ? reflect(out_, ggx_.sample_visible(out_, u)) : sample_cosine_hemisphere(u);
    return scatter_along(in, respond(in));
  }

 private:
  RW_KERNEL Color fresnel(float cosine) const { return mix(f0_, Color::all(1), schlick_weight(cosine)); }

  RW_KERNEL float through_coat(GgxAlbedo albedo) const {
    return 1 - mix(albedo.grazing, albedo.total, coat_f0_) - coat_bounces_ * (1 - albedo.total);
  }

  const GgxAlbedoTable& table_;
  Vec3f out_;
  Ggx ggx_;
  GgxAlbedoTable::Step roughness_;
  Color f0_;
  float coat_f0_;
  float coat_bounces_;
  /// The two broad lobes, with all their factors that do not depend on the incoming direction.
  Color base_, bounces_;
  float glossy_chance_;
};

}  // namespace raywright
