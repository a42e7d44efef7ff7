#include "io/interchange/materials.h"

#include "base/error.h"

namespace raywright::interchange {
namespace {

/// With the constant inside the texture, where it is cut off along with that.
TexturePtr scaled_texture(const Textured<Color>& source) {
  TextureSlots inputs;
  const ScaleTexture node{inputs.add(source), Color::all(1)};
  return std::make_shared<Texture>(node, std::move(inputs));
}

Textured<Color> up_to_one(Textured<Color> source) {
  source.value = max(Color{}, source.value);
  if (source.texture && max_component(source.value) > 1) return {Color::all(1), scaled_texture(source)};
  return {min(source.value, Color::all(1)), source.texture};
}

bool is_all_grey(const AnyImage& image) {
  const auto* levels = std::get_if<Image<Rgba8>>(&image);
  return levels != nullptr && std::ranges::all_of(levels->pixels, [](Rgba8 pixel) {
           return pixel.r == pixel.g && pixel.g == pixel.b;
         });
}

}  // namespace

Material material_of(const AnyBsdf& bsdf) {
  return {{.bsdf = bsdf, .color = Color::all(1), .names_its_media = true, .trusts_normals = true}};
}

Material diffuse_material(const Textured<Color>& color) {
  // Nothing samples the lights for a mirror.
  Material material = material_of(color.value == Color{} ? AnyBsdf(Mirror{}) : Diffuse{});
  set_input(material, material.color, color);
  return material;
}

Material unseen_material() {
  return with_alpha(material_of(Diffuse{}), {0});
}

void set_input(Material& material, Input<Color>& input, const Textured<Color>& value) {
  input = material.textures.add(up_to_one(value));
}

void set_input(Material& material, Input<float>& input, const Textured<float>& value) {
  input = material.textures.add(green_of(up_to_one(as_grey(value))));
}

Material with_alpha(Material material, const Textured<float>& alpha) {
  if (!alpha.texture && alpha.value >= 1) return material;
  return changed(std::move(material), [&](Material& own) {
    own.uses_alpha = true;
    if (own.parts.empty()) set_input(own, own.alpha, product(own.textures[own.alpha], alpha));
  });
}

Material with_emission(Material material, const Textured<Color>& radiance, bool is_two_sided) {
  checked_light(radiance.value);
  return changed(std::move(material), [&](Material& own) {
    own.emission = own.textures.add(radiance);
    own.two_sided_emission = is_two_sided;
  });
}

Material with_bump(Material material, const Textured<float>& height) {
  if (!height.texture) return material;
  return changed(std::move(material), [&](Material& own) { own.bump = own.textures.add(height); });
}

Material with_normal_map(Material material, const TexturePtr& normals) {
  if (!normals) return material;
  const Textured<float> map{1, scaled_texture({Color::all(1), normals})};
  return changed(std::move(material), [&](Material& own) { own.normal_map = own.textures.add(map); });
}

Material subsurface_material(float ior, const Medium& medium, const Textured<Color>& tint) {
  Material material = material_of(Glass{});
  material.ior = ior;
  material.is_subsurface = true;
  if (tint.texture) {
    TextureSlots inputs;
    const PowerTexture root{inputs.add(tint), 0.5F};
    set_input(material, material.color, {Color::all(1), std::make_shared<Texture>(root, std::move(inputs))});
  }
  return with_media(&material, std::make_shared<Medium>(medium), nullptr);
}

Medium medium_of_color(Color color, Color mean_free_path, float ior) {
  // The surface sends this much of the light back in (Saunderson 1942, with the mean of Schlick's
  // reflectance).
  const float returned =
      1 - (1 - mix(head_on_reflectance(ior), 1.0F, 1.0F / 21)) / square(std::max(ior, 1.0F));
  Medium medium;
  for (int i = 0; i < 3; ++i) {
    const float seen = std::clamp(color[i], 0.0F, 1.0F), a = seen / mix(1.0F, seen, returned);
    // Van de Hulst's albedo of a half space, inverted (Kulla and Conty 2017).
    const float absorbed =
        std::min(square(4.09712F + 4.20863F * a - std::sqrt(9.59217F + a * (41.6808F + a * 17.7126F))), 1.0F);
    const float extinction = 1 / std::max(mean_free_path[i], 1e-9F);
    medium.absorption[i] = absorbed * extinction;
    medium.scattering[i] = (1 - absorbed) * extinction;
  }
  return medium;
}

Color hair_color(Color absorption, float azimuthal_roughness) {
  const float depth = Hair::depth_of_color(std::clamp(azimuthal_roughness, 0.01F, 1.0F));
  const auto left = [&](float rate) { return std::exp(-safe_sqrt(rate) * depth); };
  return {left(absorption.x), left(absorption.y), left(absorption.z)};
}

TexturePtr grey_of(const TexturePtr& texture, Color weights) {
  if (!texture || (texture->image && is_all_grey(texture->image->image()))) return texture;
  TextureSlots inputs;
  const GreyTexture node{inputs.add(Textured<Color>{Color::all(1), texture}), weights};
  return std::make_shared<Texture>(node, std::move(inputs));
}

Color checked_light(Color color) {
  if (!(min_component(color) >= 0 && color.x + color.y + color.z <= kMaxCoordinate))
    throw Error("a light's or a medium's values must not be negative, nor above 1e18");
  return color;
}

}  // namespace raywright::interchange
