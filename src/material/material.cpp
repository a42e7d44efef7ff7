#include "material/material.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace raywright {

bool Material::has_matte_lobe() const {
  return (color.value != Color{} && bsdf_traits().has_matte_lobe) ||
         std::ranges::any_of(parts, [](const BlendPart& part) { return part.material->has_matte_lobe(); });
}

Color Material::real_color() const {
  constexpr float kBlackest = 0.016F, kKnee = 0.5F, kMostVivid = 0.74F, kWhitest = 0.8F;
  const BsdfTraits traits = bsdf_traits();
  if (!is_pigment || color.is_textured() || !traits.has_matte_lobe || traits.is_clear) return color.value;
  const float peak = max_component(color.value);
  if (peak <= kKnee) return color.value + Color::all(std::max(kBlackest - peak, 0.0F));
  const float most = mix(kMostVivid, kWhitest, min_component(color.value) / peak);
  return color.value * (mix(kKnee, most, (peak - kKnee) / (1 - kKnee)) / peak);
}

namespace {

/// `place` gives a part of the first or second its weight and side in the whole.
Material blend_of(const MaterialPtr& first, const MaterialPtr& second,
                  const std::function<void(Textured<float>& weight, float& side, bool is_second)>& place) {
  if (first->has_interior() && second->has_interior() && first->medium_inside() != second->medium_inside())
    throw Error(
        "a solid has one inside, so the two must agree in 'ior', 'absorption', 'scattering' and 'priority'");
  std::vector<BlendPart> parts;
  std::vector<Textured<float>> weights;
  const auto add = [&](const MaterialPtr& whole, bool is_second) {
    for (const BlendPart& part : whole->parts.empty() ? std::vector<BlendPart>{{whole, 1}} : whole->parts)
      place(weights.emplace_back(whole->textures[part.weight]), parts.emplace_back(part).side, is_second);
  };
  add(first, false);
  add(second, true);
  if (parts.size() > kMaxBlendParts)
    throw Error(fmt::format("a blend has more materials than the limit of {}", kMaxBlendParts));

  const auto solid =
      std::ranges::find_if(parts, [](const BlendPart& part) { return part.material->has_interior(); });
  Material result = *(solid != parts.end() ? solid : parts.begin())->material;
  for (size_t i = 0; i < parts.size(); ++i) {
    MaterialPtr& own = parts[i].material;
    // Whichever part a ray meets, it goes into the same medium.
    if (result.has_interior() && !own->has_interior())
      own = std::make_shared<Material>(
          with_media(own.get(), std::make_shared<Medium>(result.medium_inside()), nullptr));
    parts[i].weight = result.textures.add(weights[i]);
  }
  result.parts = std::move(parts);
  result.emission = max(first->emission.value, second->emission.value);
  result.two_sided_emission = first->two_sided_emission || second->two_sided_emission;
  result.alpha = 1;
  result.uses_alpha = first->uses_alpha || second->uses_alpha;
  return result;
}

}  // namespace

Material blend(const MaterialPtr& first, const MaterialPtr& second, const Textured<float>& share) {
  return blend_of(first, second, [&](Textured<float>& weight, float& /*side*/, bool is_second) {
    weight = is_second ? mixture({0}, weight, share) : mixture(weight, {0}, share);
  });
}

Material two_faced(const MaterialPtr& front, const MaterialPtr& back) {
  return blend_of(front, back, [](Textured<float>& weight, float& side, bool is_back) {
    const float wanted = is_back ? -1 : 1;
    if (std::exchange(side, wanted) == -wanted) weight = {0};
  });
}

Material changed(Material material, const std::function<void(Material&)>& change) {
  for (BlendPart& part : material.parts)
    part.material = std::make_shared<Material>(changed(*part.material, change));
  change(material);
  return material;
}

Material with_media(const Material* material, const MediumPtr& interior, const MediumPtr& exterior) {
  return changed(material != nullptr ? *material : Material{{.uses_alpha = true, .alpha = 0}},
                 [&](Material& own) {
                   if (interior) {
                     own.interior = *(own.interior_source = interior);
                     own.holds_medium = true;
                   }
                   if (exterior) own.exterior = *(own.exterior_source = exterior);
                 });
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
