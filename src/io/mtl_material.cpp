#include "io/mtl_material.h"

#include <algorithm>

#include "texture/height_map.h"

namespace raywright {
namespace {

float roughness_of(const MtlDefinition& definition) {
  if (definition.roughness) return *definition.roughness;
  if (definition.illumination_model < 2 ||
      (definition.specular == Color{} && definition.illumination_model < 3))
    return 1;
  if (!definition.shininess) return PbrBase{}.roughness.value;
  // The inverse of what Blender writes, which also spreads the format's range of 0 to 1000 evenly to the eye.
  return 1 - std::sqrt(std::min(*definition.shininess / 1000, 1.0F));
}

/// Before Pm, a metal was written as ray-traced reflection with little diffuse colour.
bool is_classic_metal(const MtlDefinition& definition) {
  const int model = definition.illumination_model;
  const float specular = max_component(definition.specular.value_or(Color{}));
  return !definition.metallic && !definition.is_from_blender && (model == 3 || model == 5 || model == 8) &&
         definition.diffuse_map.name.empty() && specular >= 0.5F &&
         max_component(definition.diffuse.value_or(Color{})) <= specular / 4;
}

float metallic_of(const MtlDefinition& definition) {
  if (definition.metallic) return *definition.metallic;
  // Blender writes these two models for what is at all metallic, and in Ka how much.
  const int model = definition.illumination_model;
  if (definition.is_from_blender && (model == 3 || model == 6))
    return definition.ambient.value_or(Color::all(1)).x;
  return is_classic_metal(definition) ? 1 : 0;
}

/// Other writers put a Tf on what is opaque too, so with them it takes a model that refracts.
float transmission_of(const MtlDefinition& definition) {
  if (definition.is_from_blender) return definition.filter.value_or(Color{}).x;
  return (definition.illumination_model == 6 || definition.illumination_model == 7) && definition.ior > 1.01F
             ? 1
             : 0;
}

/// Some writers mean opacity by Tr, and nobody means a material to vanish by it.
float alpha_of(const MtlDefinition& definition) {
  if (definition.dissolve) return *definition.dissolve;
  return definition.transparency == 1 ? 1 : 1 - definition.transparency.value_or(0);
}

Material plain_material_from(const MtlDefinition& definition) {
  const float transmission = transmission_of(definition);
  const Pbr pbr{.base = {.roughness = roughness_of(definition), .metallic = metallic_of(definition)},
                .transmission = transmission,
                .solid = transmission > 0,
                .sheen = definition.sheen.value_or(Color{}),
                .sheen_roughness = definition.sheen ? 0.5F : 0,
                .clear_coat = definition.clear_coat.value_or(0),
                .clear_coat_roughness = definition.clear_coat_roughness.value_or(0),
                .anisotropy = definition.anisotropy.value_or(0)};
  Material material{{.bsdf = pbr}, definition.name};
  material.anisotropy_rotation = 360 * definition.anisotropy_turns.value_or(0);
  // Writers put 0 or 1 for "not set", which would take away all gloss.
  if (definition.ior > 1.01F) material.ior = std::min(*definition.ior, 3.0F);
  // Without the map that confines it, the glow would cover the whole surface.
  if (definition.emission_map.name.empty()) material.emission = definition.emission;

  const std::optional<Color> color = is_classic_metal(definition) ? definition.specular : definition.diffuse;
  // In the programs that write these files a texture replaces the colour, and Kd is left black or grey.
  if (color && (color != Color{} || definition.diffuse_map.name.empty())) material.color = *color;
  if (transmission > 0 && !definition.is_from_blender) {
    const Color filter = definition.filter.value_or(Color{});
    material.color = filter == Color{} ? Color::all(1) : filter / max_component(filter);
  } else {
    material.alpha = alpha_of(definition);
  }
  return material;
}

void add_maps(const MtlDefinition& definition, MtlTextures& textures, Material& material) {
  const auto replace = [&]<typename T>(Input<T>& input, const TexturePtr& texture, T factor) {
    if (texture) input = material.textures.add(Textured<T>{factor, texture});
  };
  PbrBase& base = std::get<Pbr>(material.bsdf).base;
  replace(material.color, textures.of(definition.diffuse_map), Color::all(1));
  replace(base.roughness, textures.of(definition.roughness_map), 1.0F);
  replace(base.metallic, textures.of(definition.metallic_map), 1.0F);
  replace(material.emission, textures.of(definition.emission_map),
          definition.emission == Color{} ? Color::all(1) : definition.emission);

  TexturePtr alpha;
  if (definition.alpha_map.channel == ImageTexture::Channel::kAll)
    alpha = textures.alpha_of(definition.alpha_map);
  // Writers name the colour map again for its alpha, even if it has none.
  if (!alpha && definition.alpha_map.name != definition.diffuse_map.name)
    alpha = textures.of(definition.alpha_map);
  if (!alpha) alpha = textures.alpha_of(definition.diffuse_map);
  // Blender used to write d 0 where the map gave it all.
  replace(material.alpha, alpha, material.alpha == 0 ? 1 : material.alpha.value);

  const MtlMap& bumps = definition.normal_map.name.empty() ? definition.bump_map : definition.normal_map;
  replace(material.normal_map, textures.normals_of(bumps), bumps.strength);
}

}  // namespace

MipMapPtr MtlTextures::image_of(const MtlMap& map) {
  const TexturePtr texture = map.name.empty() ? nullptr : files_.load(map.name, map.folder, map.place);
  return texture ? texture->image : nullptr;
}

TexturePtr MtlTextures::of(const MtlMap& map) {
  return image_texture(image_of(map), map.layout, map.channel);
}

TexturePtr MtlTextures::alpha_of(const MtlMap& map) {
  const MipMapPtr image = image_of(map);
  const auto* levels = image ? std::get_if<Image<Rgba8>>(&image->image()) : nullptr;
  if (levels == nullptr) return nullptr;
  const auto [entry, is_new] = has_alpha_.try_emplace(image);
  if (is_new) {
    // A channel that is 0 throughout is padding.
    const auto [least, most] = std::ranges::minmax(levels->pixels, {}, &Rgba8::a);
    entry->second = least.a < 255 && most.a > 0;
  }
  return entry->second ? image_texture(image, map.layout, ImageTexture::Channel::kAlpha) : nullptr;
}

TexturePtr MtlTextures::normals_of(const MtlMap& map) {
  const MipMapPtr image = image_of(map);
  if (!image) return nullptr;
  MipMapPtr& normals = normals_[image];
  if (!normals)
    normals = looks_like_normals(image->image())
                  ? image
                  : std::make_shared<MipMap>(normals_of_heights(image->image()));
  return image_texture(normals, map.layout);
}

Material material_from(const MtlDefinition& definition, MtlTextures* textures) {
  Material material = plain_material_from(definition);
  if (textures != nullptr) add_maps(definition, *textures, material);
  material.uses_alpha = material.alpha != 1;
  return material;
}

}  // namespace raywright
