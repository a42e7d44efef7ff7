// What the two formats' materials and textures have in common.
#pragma once

#include "material/material.h"

namespace raywright::interchange {

/// White, and with the rules for media that both formats have.
Material material_of(const AnyBsdf& bsdf);
Material diffuse_material(const Textured<Color>& color);
/// It only marks where a medium ends.
Material unseen_material();

/// These give an input a value from 0 to 1.
void set_input(Material& material, Input<Color>& input, const Textured<Color>& value);
void set_input(Material& material, Input<float>& input, const Textured<float>& value);

/// From the alphas along u and along v, which need that power to become our roughnesses.
template <typename Kind>
void set_roughness(Material& material, const Textured<float>& u, const Textured<float>& v, float exponent) {
  Kind& bsdf = std::get<Kind>(material.bsdf);
  set_input(material, bsdf.roughness, power(u, exponent));
  if (u.value == v.value && u.texture == v.texture) return;
  set_input(material, bsdf.facets.roughness_v, power({std::max(v.value, 1e-6F), v.texture}, exponent));
}

/// Each also changes the parts of a blend.
Material with_alpha(Material material, const Textured<float>& alpha);
Material with_emission(Material material, const Textured<Color>& radiance, bool is_two_sided);
Material with_bump(Material material, const Textured<float>& height);
/// Its red and green go by the surface's u and v, however the picture lies.
Material with_normal_map(Material material, const TexturePtr& normals);

/// A dielectric around a medium. `tint` is what light keeps on its way in and out.
Material subsurface_material(float ior, const Medium& medium, const Textured<Color>& tint);
/// One that looks like this when it is thick, under a surface of that index.
Medium medium_of_color(Color color, Color mean_free_path, float ior);

/// What Hair takes for its colour.
Color hair_color(Color absorption, float azimuthal_roughness);

/// The picture's weighted channels, or itself if it is grey.
TexturePtr grey_of(const TexturePtr& texture, Color weights);

/// Throws unless it is fit for a light.
Color checked_light(Color color);

}  // namespace raywright::interchange
