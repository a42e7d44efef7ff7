// Any material in the terms of the classic methods (Phong 1975; Whitted 1980).
#pragma once

#include "kernel/bsdf/glass.h"
#include "kernel/bsdf/pbr.h"
#include "kernel/vertex.h"

namespace raywright {

struct ClassicTerms {
  Color diffuse{};
  /// Diffuse light from behind.
  Color glow_through{};
  Color highlight{};
  float shininess = 1;
  Color mirror{};
  /// Split between reflection and refraction by Fresnel's equations.
  Color clear{};

  RW_KERNEL explicit ClassicTerms(const Vertex& vertex) : clear(vertex.clear_share()) {
    const MaterialValues& material = *vertex.surface.material;
    switch (material.kind) {
      case Material::Kind::kUnlit: break;
      case Material::Kind::kDiffuse: diffuse = vertex.color; break;
      case Material::Kind::kMirror:
        mirror = vertex.color;
        add_gloss(vertex.color, 0);
        break;
      case Material::Kind::kGlass:
        add_gloss(gloss_at(vertex).f0, vertex.roughness());
        cloud(material, vertex.side);
        break;
      case Material::Kind::kTranslucent:
        diffuse = vertex.color;
        glow_through = material.transmit;
        break;
      case Material::Kind::kPhong:
        diffuse = vertex.color;
        highlight = material.highlight;
        shininess = material.shininess;
        mirror = material.mirror;
        break;
      case Material::Kind::kPbr: from_pbr(vertex); break;
    }
  }

  /// The radiance towards `out` that a unit of irradiance from `in` gives. Both are local.
  RW_KERNEL Color reflected(Vec3f out, Vec3f in) const {
    if (in.z <= 0) return glow_through * (-in.z * kInvPi);
    Color sum = diffuse * in.z;
    if (highlight != Color{}) sum += highlight * std::pow(std::max(dot(in, mirrored(out)), 0.0F), shininess);
    return sum * kInvPi;
  }

 private:
  /// A highlight as wide and as strong as GGX's. A point light's would vanish on a smooth surface, so none is
  /// sharp.
  RW_KERNEL void add_gloss(Color f0, float roughness) {
    constexpr float kSharpest = 0.18F;
    constexpr float kBrightest = 8;
    const float alpha_squared = square(square(std::max(roughness, kSharpest)));
    shininess = 1 / (2 * alpha_squared);
    highlight = f0 * std::min(1 / (4 * alpha_squared), kBrightest / std::max(max_component(f0), 0.01F));
  }

  /// Rough reflections cannot be traced with one ray, so they turn diffuse by degrees.
  RW_KERNEL void from_pbr(const Vertex& vertex) {
    const auto [roughness, metallic, specular, gloss_f0] = gloss_at(vertex);
    const float cosine = vertex.out.z;
    const float opaque = 1 - vertex.transmission() * (1 - metallic);
    const Color f0 = mix(gloss_f0, vertex.color, metallic);
    const Color fresnel = mix(f0, Color::all(mix(specular, 1.0F, metallic)), schlick_weight(cosine));
    const float sharp = smoothstep(mix(0.3F, 0.6F, metallic), 0.0F, roughness);
    const float coat = vertex.clear_coat() * smoothstep(0.3F, 0.0F, vertex.clear_coat_roughness()) *
                       mix(0.04F, 1.0F, schlick_weight(cosine));
    mirror = mix(fresnel * (sharp * opaque), Color::all(1), coat);
    diffuse = (vertex.color * ((opaque - metallic) * (1 - max_component(mirror))) +
               f0 * (opaque * (1 - sharp) * 0.6F) + vertex.sheen() * square(1 - cosine) * 0.5F);
    add_gloss(f0, roughness);
  }

  /// A solid that scatters within is shown as matte, with the colour of a thick piece of it (van de Hulst
  /// 1980).
  RW_KERNEL void cloud(const MaterialValues& material, float side) {
    if (material.scattering == Color{} || side < 0) return;
    for (int i = 0; i < 3; ++i) {
      const float total = material.absorption[i] + material.scattering[i];
      const float s = total > 0 ? std::sqrt(material.absorption[i] / total) : 0;
      diffuse[i] = 0.9F * clear[i] * (1 - s) * (1 - 0.139F * s) / (1 + 1.17F * s);
    }
    clear = {};
  }
};

}  // namespace raywright
