#include "material/material.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace raywright {

bool Material::has_matte_lobe() const {
  return (color.value != Color{} && bsdf_traits().has_matte_lobe) ||
         std::ranges::any_of(parts, [](const BlendPart& part) { return part.material->has_matte_lobe(); });
}

Material blend(const MaterialPtr& first, const MaterialPtr& second, const Textured<float>& share) {
  if (first->has_interior() && second->has_interior() && first->medium_inside() != second->medium_inside())
    throw Error(
        "a solid has one inside, so the two must agree in 'ior', 'absorption', 'scattering' and 'priority'");
  std::vector<MaterialPtr> parts;
  std::vector<Textured<float>> weights;
  const auto add = [&](const MaterialPtr& whole, bool is_second) {
    for (const auto& [part, weight] :
         whole->parts.empty() ? std::vector<BlendPart>{{whole, 1}} : whole->parts) {
      const Textured<float> own = whole->textures[weight], none{0};
      parts.push_back(part);
      weights.push_back(is_second ? mixture(none, own, share) : mixture(own, none, share));
    }
  };
  add(first, false);
  add(second, true);
  if (parts.size() > kMaxBlendParts)
    throw Error(fmt::format("a blend has more materials than the limit of {}", kMaxBlendParts));

  const auto solid = std::ranges::find_if(parts, &Material::has_interior);
  Material result = **(solid != parts.end() ? solid : parts.begin());
  for (size_t i = 0; i < parts.size(); ++i) {
    // Whichever part a ray meets, it goes into the same medium.
    if (const Medium inside = result.medium_inside(); result.has_interior() && !parts[i]->has_interior())
      parts[i] = std::make_shared<Material>(with_media(parts[i].get(), &inside, nullptr));
    result.parts.push_back({parts[i], result.textures.add(weights[i])});
  }
  result.emission = max(first->emission.value, second->emission.value);
  result.two_sided_emission = first->two_sided_emission || second->two_sided_emission;
  result.alpha = 1;
  result.uses_alpha = first->uses_alpha || second->uses_alpha;
  return result;
}

Material with_media(const Material* material, const Medium* interior, const Medium* exterior) {
  Material result = material != nullptr ? *material : Material{{.uses_alpha = true, .alpha = 0}};
  if (interior != nullptr) {
    result.interior = *interior;
    result.holds_medium = true;
  }
  if (exterior != nullptr) result.exterior = *exterior;
  for (BlendPart& part : result.parts)
    part.material = std::make_shared<Material>(with_media(part.material.get(), interior, exterior));
  return result;
}

Material unlit_material() {
  return {{.bsdf = Mirror{},
           .color = Color::all(1),
           .emission = Color::all(1),
           .two_sided_emission = true,
           .is_unlit = true}};
}

MaterialPtr painted_material(Color color, TexturePtr texture) {
  Material material{{.bsdf = Pbr{}, .color = color}};
  material.textures.attach(material.color, std::move(texture));
  return std::make_shared<Material>(std::move(material));
}

}  // namespace raywright
