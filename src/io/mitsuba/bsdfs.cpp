#include "io/mitsuba/bsdfs.h"

#include "io/interchange/materials.h"
#include "io/interchange/measured.h"

namespace raywright::mitsuba {
namespace {

using interchange::material_of;
using interchange::set_input;

MaterialPtr shared(Material material) {
  return std::make_shared<const Material>(std::move(material));
}

struct BsdfMaker {
  const Plugin& own;
  Values& values;
  Bsdfs& bsdfs;
  bool& uses_vertex_colors;

  Textured<Color> color(std::string_view name, float fallback) const {
    return values.color_texture(own, name, Color::all(fallback));
  }
  Textured<float> number(std::string_view name, float fallback) const {
    return values.number_texture(own, name, fallback);
  }
  bool is_rough() const { return own.type.starts_with("rough") || own.type == "pplastic"; }

  /// There are at least that many.
  std::vector<MaterialPtr> nested(size_t least) const {
    std::vector<MaterialPtr> all;
    for (const Plugin* inner : values.document.children(own, "bsdf")) {
      const Bsdfs::Made made = bsdfs.of(*inner);
      uses_vertex_colors = uses_vertex_colors || made.uses_vertex_colors;
      all.push_back(made.material);
    }
    if (all.size() < least)
      throw Error(own.title() + (least == 1 ? " needs a BSDF in it" : " needs two BSDFs in it"));
    return all;
  }
  Textured<Color> nested_texture() const {
    const Plugin* texture = values.document.child(own, "texture");
    if (texture == nullptr) throw Error(own.title() + " needs a texture in it");
    return values.texture_of(*texture);
  }

  float index(std::string_view name, std::string_view fallback) const {
    const Parameter* found = own.find(name);
    if (found != nullptr && found->words.empty()) return static_cast<float>(found->number(kRefractiveIndex));
    return interchange::index_named(found != nullptr ? found->word() : fallback);
  }
  Material with_index(const AnyBsdf& bsdf, std::string_view inside) const {
    Material material = material_of(bsdf);
    material.ior = std::clamp(index("int_ior", inside) / index("ext_ior", "air"), 0.01F, 100.0F);
    return material;
  }

  template <typename Kind>
  void read_facets(Material& material) const {
    if (!is_rough()) return;
    FacetModel& facets = std::get<Kind>(material.bsdf).facets;
    const size_t distribution = own.choice("distribution", {"beckmann", "ggx", "phong", "as"});
    if (distribution > 1) values.importer.approximate(own.place, "Phong's distribution", "by Beckmann's");
    facets.is_beckmann = distribution != 1;
    facets.is_separable = true;
    own.ignore({"sample_visible"});
    const Textured<float> both = number("alpha", 0.1F);
    const auto along = [&](std::string_view name) {
      return own.find(name) != nullptr ? number(name, 0) : both;
    };
    interchange::set_roughness<Kind>(material, along("alpha_u"), along("alpha_v"), 0.5F);
  }

  Material diffuse() const {
    const bool has_old_name = own.is_old && own.find("diffuse_reflectance") != nullptr;
    return with_black_back(
        interchange::diffuse_material(color(has_old_name ? "diffuse_reflectance" : "reflectance", 0.5F)));
  }

  Material conductor() const {
    const std::string name = own.word("material", own.is_old ? "Cu" : "none");
    const interchange::MeasuredMetal metal =
        name == "none" ? interchange::MeasuredMetal{"", {}, Color::all(1)} : interchange::metal_named(name);
    const auto part = [&](std::string_view which, Color fallback) {
      return min(max(values.color(own, which, fallback), Color{}), Color::all(1000)) /
             index("ext_eta", "vacuum");
    };
    Material material = material_of(Conductor{part("eta", metal.eta), part("k", metal.k)});
    set_input(material, material.color, color("specular_reflectance", 1));
    read_facets<Conductor>(material);
    return with_black_back(std::move(material));
  }

  template <typename Kind>
  Material clear(const Kind& bsdf) const {
    Material material = with_index(bsdf, "bk7");
    set_input(material, material.color, color("specular_transmittance", 1));
    set_input(material, std::get<Kind>(material.bsdf).gloss, color("specular_reflectance", 1));
    return material;
  }
  Material dielectric() const {
    Material material = clear(Glass{.regains_bounces = false});
    read_facets<Glass>(material);
    return material;
  }
  Material thin_dielectric() const { return clear(ThinGlass{}); }

  Material plastic() const {
    Material material = with_index(Plastic{.deepens = own.flag("nonlinear", false)}, "polypropylene");
    set_input(material, material.color, color("diffuse_reflectance", 0.5F));
    set_input(material, std::get<Plastic>(material.bsdf).gloss, color("specular_reflectance", 1));
    read_facets<Plastic>(material);
    if (own.type == "pplastic") values.importer.approximate(own, "by 'roughplastic'");
    return with_black_back(std::move(material));
  }

  Material disney(bool transmits) const {
    Material material = material_of(Principled{});
    auto& bsdf = std::get<Principled>(material.bsdf);
    set_input(material, material.color, color("base_color", 0.5F));
    set_input(material, bsdf.roughness, number("roughness", 0.5F));
    for (const auto& [input, name] : {std::pair(&bsdf.metallic, "metallic"),
                                      {&bsdf.specular_tint, "spec_tint"},
                                      {&bsdf.anisotropy, "anisotropic"},
                                      {&bsdf.flatness, "flatness"},
                                      {&bsdf.sheen, "sheen"},
                                      {&bsdf.sheen_tint, "sheen_tint"},
                                      {&bsdf.clear_coat, "clearcoat"},
                                      {&bsdf.clear_coat_gloss, "clearcoat_gloss"}})
      set_input(material, *input, number(name, 0));
    if (transmits) set_input(material, bsdf.transmission, number("spec_trans", 0));
    const float specular = 2 / (1 - std::sqrt(0.08F * own.real("specular", 0.5, {0, 12}))) - 1;
    material.ior = own.real("eta", specular, kRefractiveIndex);
    if (material.refracts() && std::abs(material.ior - 1) < 0.002F) material.ior = 1.002F;
    own.ignore(
        {"main_specular_sampling_rate", "clearcoat_sampling_rate", "diffuse_reflectance_sampling_rate"});
    return material;
  }
  Material principled() const { return with_black_back(disney(true)); }

  Material principled_thin() const {
    const MaterialPtr opaque = shared(disney(false));
    const auto sheet = [&](const AnyBsdf& bsdf) {
      Material material = material_of(bsdf);
      material.ior = opaque->ior;
      set_input(material, material.color, color("base_color", 0.5F));
      return shared(std::move(material));
    };
    Material material = *opaque;
    for (const auto& [share, bsdf] :
         {std::pair(product(number("diff_trans", 0), {0.5F}), AnyBsdf(DiffuseTransmission{})),
          std::pair(number("spec_trans", 0), AnyBsdf(ThinGlass{}))}) {
      if (share.value > 0) material = blend(shared(std::move(material)), sheet(bsdf), share);
    }
    values.importer.approximate(own, "by a blend of 'principled' and thin sheets");
    return material;
  }

  Material hair() const {
    Material material = with_index(
        Hair{own.real("longitudinal_roughness", 0.3, kZeroToOne),
             own.real("azimuthal_roughness", 0.3, kZeroToOne), own.real("scale_tilt", 2, {-20, 20})},
        "amber");
    material.ior = std::max(material.ior, 1.01F);
    const Color pigments =
        interchange::hair_absorption(own.real("eumelanin", 1.3), own.real("pheomelanin", 0.2));
    material.color = interchange::hair_color(values.color(own, "sigma_a", pigments) * own.real("scale", 1),
                                             std::get<Hair>(material.bsdf).azimuthal_roughness.value);
    return material;
  }

  Material two_sided() const {
    const auto open = [](const MaterialPtr& side) {
      return changed(*side, [](Material& part) { part.has_black_back = false; });
    };
    const std::vector<MaterialPtr> sides = nested(1);
    own.ignore({"allow_transmission"});
    return sides.size() == 1 ? open(sides[0]) : two_faced(shared(open(sides[0])), shared(open(sides[1])));
  }
  Material blend_of_two() const {
    const std::vector<MaterialPtr> parts = nested(2);
    const Textured<float> weight = number("weight", 0.5F);
    return blend(parts[0], parts[1],
                 {weight.texture ? weight.value : std::clamp(weight.value, 0.0F, 1.0F), weight.texture});
  }
  Material mask() const { return interchange::with_alpha(*nested(1)[0], number("opacity", 0.5F)); }
  Material bump_map() const {
    own.ignore({"flip_invalid_normals", "use_shadowing_function"});
    return interchange::with_bump(*nested(1)[0],
                                  product(Values::luminance_of(nested_texture()), {own.real("scale", 1)}));
  }
  Material normal_map() const {
    own.ignore({"flip_invalid_normals", "use_shadowing_function"});
    return interchange::with_normal_map(*nested(1)[0], nested_texture().texture);
  }
  Material null() const {
    return interchange::unseen_material();
  }  // NOLINT(readability-convert-member-functions-to-static)

  // Those that Mitsuba 0.6 alone has, and those that need more than RGB.

  Material mixture_of_many() const {
    const std::vector<MaterialPtr> parts = nested(1);
    std::string text = own.need("weights").word();
    std::ranges::replace(text, ';', ' ');
    const std::vector<double> weights = interchange::numbers_in(text);
    if (weights.size() != parts.size() || std::ranges::min(weights) < 0)
      own.need("weights").fail("must have a share for each BSDF");
    double sum = 1;
    for (const double weight : weights) sum -= weight;
    // What they leave is black.
    MaterialPtr all = sum > 1e-3 ? shared(interchange::diffuse_material({})) : nullptr;
    sum = all ? sum : 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      sum += weights[i];
      all =
          all ? shared(blend(all, parts[i], {sum > 0 ? static_cast<float>(weights[i] / sum) : 0})) : parts[i];
    }
    return *all;
  }
  Material diffuse_transmission() const {
    Material material = material_of(DiffuseTransmission{});
    set_input(material, material.color, color("transmittance", 0.5F));
    return material;
  }
  Material rough_diffuse() const {
    Material material = diffuse();
    values.importer.approximate(own, "by 'diffuse'");
    return material;
  }
  Material phong() const {
    Material material = material_of(Phong{});
    auto& bsdf = std::get<Phong>(material.bsdf);
    set_input(material, material.color, color("diffuse_reflectance", 0.5F));
    bsdf.highlight =
        min(max(values.color(own, "specular_reflectance", Color::all(0.2F)), Color{}), Color::all(1));
    const float alpha =
        std::max(number(own.find("alpha_u") != nullptr ? "alpha_u" : "alpha", 0.1F).value, 0.01F);
    bsdf.shininess =
        std::clamp(own.type == "ward" ? 0.5F / square(alpha) : number("exponent", 30).value, 1.0F, 1e5F);
    values.importer.approximate(own, "by our own Phong model");
    return with_black_back(std::move(material));
  }
  Material coating() const {
    const MaterialPtr base = nested(1)[0];
    Material material = with_index(Plastic{}, "bk7");
    read_facets<Plastic>(material);
    set_input(material, material.color, base->textures[base->color]);
    values.importer.approximate(own, "by a plastic where it is over 'diffuse', and else left out");
    return std::holds_alternative<Diffuse>(base->bsdf) && base->parts.empty()
               ? with_black_back(std::move(material))
               : *base;
  }
  Material unknown_surface() const {
    values.importer.approximate(own, "by a matte grey");
    return interchange::diffuse_material({Color::all(0.5F)});
  }
  Material filter() const {
    values.importer.approximate(own, "by a grey filter");
    return interchange::with_alpha(interchange::diffuse_material({}), {own.type == "retarder" ? 0 : 0.5F});
  }
};

struct BsdfType {
  std::string_view name;
  Material (BsdfMaker::*make)() const;
};

constexpr auto kBsdfTypes = std::to_array<BsdfType>({{"twosided", &BsdfMaker::two_sided},
                                                     {"diffuse", &BsdfMaker::diffuse},
                                                     {"conductor", &BsdfMaker::conductor},
                                                     {"roughconductor", &BsdfMaker::conductor},
                                                     {"dielectric", &BsdfMaker::dielectric},
                                                     {"roughdielectric", &BsdfMaker::dielectric},
                                                     {"thindielectric", &BsdfMaker::thin_dielectric},
                                                     {"plastic", &BsdfMaker::plastic},
                                                     {"roughplastic", &BsdfMaker::plastic},
                                                     {"pplastic", &BsdfMaker::plastic},
                                                     {"principled", &BsdfMaker::principled},
                                                     {"principledthin", &BsdfMaker::principled_thin},
                                                     {"hair", &BsdfMaker::hair},
                                                     {"blendbsdf", &BsdfMaker::blend_of_two},
                                                     {"mask", &BsdfMaker::mask},
                                                     {"bumpmap", &BsdfMaker::bump_map},
                                                     {"bump", &BsdfMaker::bump_map},
                                                     {"normalmap", &BsdfMaker::normal_map},
                                                     {"null", &BsdfMaker::null},
                                                     {"mixturebsdf", &BsdfMaker::mixture_of_many},
                                                     {"difftrans", &BsdfMaker::diffuse_transmission},
                                                     {"roughdiffuse", &BsdfMaker::rough_diffuse},
                                                     {"phong", &BsdfMaker::phong},
                                                     {"ward", &BsdfMaker::phong},
                                                     {"coating", &BsdfMaker::coating},
                                                     {"roughcoating", &BsdfMaker::coating},
                                                     {"hk", &BsdfMaker::unknown_surface},
                                                     {"irawan", &BsdfMaker::unknown_surface},
                                                     {"measured", &BsdfMaker::unknown_surface},
                                                     {"measured_polarized", &BsdfMaker::unknown_surface},
                                                     {"polarizer", &BsdfMaker::filter},
                                                     {"circular", &BsdfMaker::filter},
                                                     {"retarder", &BsdfMaker::filter}});

}  // namespace

Material with_black_back(Material material) {
  material.has_black_back = !material.refracts();
  return material;
}

Bsdfs::Made Bsdfs::of(const Plugin& plugin) {
  return values_.document.once(known_, plugin, [&] {
    bool uses_vertex_colors = false;
    Material material =
        (BsdfMaker{plugin, values_, *this, uses_vertex_colors}.*entry_for(plugin, kBsdfTypes).make)();
    material.name = plugin.id;
    return Made{shared(std::move(material)), values_.take_use_of_vertex_colors() || uses_vertex_colors};
  });
}

}  // namespace raywright::mitsuba
