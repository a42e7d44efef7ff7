#include "io/pbrt/materials.h"

#include <fmt/core.h>

#include "base/words.h"
#include "io/interchange/materials.h"
#include "io/interchange/measured.h"

namespace raywright::pbrt {
namespace {

using interchange::material_of;
using interchange::set_input;

struct RoughnessNames {
  std::string_view both, u, v;
};

constexpr RoughnessNames kRoughness{"roughness", "uroughness", "vroughness"};

struct MaterialMaker {
  const Parameters& own;
  Values& values;
  Materials& materials;

  /// From the file's roughness to ours, which is the root of alpha.
  float exponent() const { return own.flag("remaproughness", true) ? 0.25F : 0.5F; }
  Textured<float> along(const RoughnessNames& names, std::string_view axis) const {
    const Textured<float> both = values.number_texture(own, names.both, 0);
    return own.find(axis) != nullptr ? values.number_texture(own, axis, 0) : both;
  }
  template <typename Kind>
  void read_roughness(Material& material) const {
    interchange::set_roughness<Kind>(material, along(kRoughness, kRoughness.u),
                                     along(kRoughness, kRoughness.v), exponent());
  }
  Textured<Color> reflectance(float fallback) const {
    return values.color_texture(own, "reflectance", Color::all(fallback));
  }

  /// For what cannot vary over a surface here.
  Color constant(std::string_view name, Color fallback) const {
    const auto [value, texture] = values.color_texture(own, name, fallback);
    if (texture)
      values.importer().approximate(own.need(name).place, "a texture for " + quote(name), "by a constant");
    return max(texture ? fallback : value, Color{});
  }
  Conductor metal(std::string_view eta, std::string_view k) const {
    const interchange::MeasuredMetal& copper = interchange::metal_named("Cu");
    const Color most = Color::all(1000);
    return {min(constant(eta, copper.eta), most), min(constant(k, copper.k), most),
            own.find("reflectance") != nullptr};
  }

  Material diffuse() const { return interchange::diffuse_material(reflectance(0.5F)); }
  Material unseen() const {
    own.ignore_all();
    return interchange::unseen_material();
  }

  Material conductor() const {
    Material material = material_of(metal("eta", "k"));
    set_input(material, material.color, reflectance(1));
    read_roughness<Conductor>(material);
    return material;
  }

  Material dielectric() const {
    Material material = material_of(Glass{.regains_bounces = false});
    values.read_index(own, "eta", material);
    read_roughness<Glass>(material);
    return material;
  }

  Material thin_dielectric() const {
    Material material = material_of(ThinGlass{});
    values.read_index(own, "eta", material);
    return material;
  }

  Material diffuse_transmission() const {
    Material material = material_of(Translucent{});
    const Textured<Color> scale{Color::all(own.real("scale", 1))};
    set_input(material, material.color, tinted(reflectance(0.25F), scale));
    set_input(material, std::get<Translucent>(material.bsdf).transmit,
              tinted(values.color_texture(own, "transmittance", Color::all(0.25F)), scale));
    return material;
  }

  /// The optical depth of a coat, which only absorbs.
  float coat_depth() const {
    const Color albedo = constant("albedo", {});
    if (albedo != Color{}) values.importer().approximate(own.place, "a coat that scatters", "by a clear one");
    own.ignore({"g", "nsamples"});
    return constant("thickness", Color::all(0.01F)).y * (1 - std::min(luminance(albedo), 1.0F));
  }

  Material coated_diffuse() const {
    constexpr int kAsGoodAsEndless = 32;
    // pbrt follows light for so many steps, down and up in turn.
    const int bounces = std::max(own.integer("maxdepth", 10, 0, INT32_MAX) / 2, 1);
    Material material =
        material_of(Plastic{.depth = coat_depth(), .most_bounces = bounces < kAsGoodAsEndless ? bounces : 0});
    set_input(material, material.color, reflectance(0.5F));
    values.read_index(own, "eta", material);
    read_roughness<Plastic>(material);
    return material;
  }

  Material coated_conductor() const {
    Material material = material_of(Pbr{.base = {.metallic = 1}, .clear_coat = 1});
    Pbr& pbr = std::get<Pbr>(material.bsdf);
    values.read_index(own, "interface.eta", material);
    const Conductor base = metal("conductor.eta", "conductor.k");
    Textured<Color> color = reflectance(1);
    for (int i = 0; i < 3 && !base.is_by_color; ++i)
      color.value[i] = conductor_reflectance(1.0F, base.eta[i] / material.ior, base.k[i] / material.ior);
    color.value *= std::exp(-2 * coat_depth());
    set_input(material, material.color, color);
    for (const auto& [input, names] :
         {std::pair(&pbr.base.roughness,
                    RoughnessNames{"conductor.roughness", "conductor.uroughness", "conductor.vroughness"}),
          std::pair(&pbr.clear_coat_roughness,
                    RoughnessNames{"interface.roughness", "interface.uroughness", "interface.vroughness"})})
      set_input(material, *input,
                power(mixture(along(names, names.u), along(names, names.v), {0.5F}), exponent()));
    values.importer().approximate(own, "by a metal under a clear coat");
    return material;
  }

  Material hair() const {
    Material material =
        material_of(Hair{.tilt = std::clamp(values.number_texture(own, "alpha", 2).value, -20.0F, 20.0F)});
    Hair& fibre = std::get<Hair>(material.bsdf);
    material.ior = std::clamp(constant("eta", Color::all(1.55F)).y, 1.01F, 100.0F);
    set_input(material, fibre.roughness, values.number_texture(own, "beta_m", 0.3F));
    set_input(material, fibre.azimuthal_roughness, values.number_texture(own, "beta_n", 0.3F));
    const std::string_view color = own.find("reflectance") != nullptr ? "reflectance" : "color";
    const float eumelanin =
        constant("eumelanin", Color::all(own.find("pheomelanin") != nullptr ? 0 : 1.3F)).y;
    const Color absorption =
        constant("sigma_a", interchange::hair_absorption(eumelanin, constant("pheomelanin", {}).y));
    const Color of_absorption = interchange::hair_color(absorption, fibre.azimuthal_roughness.value);
    set_input(material, material.color,
              own.find("sigma_a") != nullptr ? Textured<Color>{of_absorption}
                                             : values.color_texture(own, color, of_absorption));
    return material;
  }

  Material subsurface() const {
    const interchange::MeasuredMedium& preset = interchange::medium_named(own.word("name", "Wholemilk"));
    const float scale = own.real("scale", 1, {1e-9, 1e9});
    Medium medium{constant("sigma_a", preset.absorption) * scale,
                  constant("sigma_s", preset.scattering) * scale};
    const float ior = own.real("eta", 1.33, kRefractiveIndex);
    Textured<Color> tint{};
    if (own.find("reflectance") != nullptr && own.find("sigma_a") == nullptr && own.find("name") == nullptr) {
      tint = reflectance(1);
      medium = interchange::medium_of_color(tint.texture ? Color::all(0.99F) : tint.value,
                                            constant("mfp", Color::all(1)) * scale, ior);
    }
    interchange::checked_light(medium.absorption + medium.scattering);
    medium.anisotropy = std::clamp(own.real("g", 0), -0.99F, 0.99F);
    Material material = interchange::subsurface_material(ior, medium, tint);
    read_roughness<Glass>(material);
    values.importer().approximate(own.place, own.title(), "by a random walk inside the shape");
    return material;
  }

  Material measured() const {
    values.importer().approximate(own, "by a grey plastic");
    Material material = material_of(Plastic{.roughness = 0.4F});
    material.color = Color::all(0.6F);
    return material;
  }

  Material mix() const {
    const Parameter& names = own.need("materials");
    if (names.words.size() != 2) names.fail("must be two names");
    const auto part = [&](size_t i) { return materials.made(materials.named(names.words[i], names.place)); };
    const Textured<float> amount = values.number_texture(own, "amount", 0.5F);
    return blend(part(0), part(1),
                 {amount.texture ? amount.value : std::clamp(amount.value, 0.0F, 1.0F), amount.texture});
  }
};

struct MaterialType {
  std::string_view name;
  Material (MaterialMaker::*make)() const;
};

constexpr auto kMaterialTypes =
    std::to_array<MaterialType>({{"diffuse", &MaterialMaker::diffuse},
                                 {"coateddiffuse", &MaterialMaker::coated_diffuse},
                                 {"conductor", &MaterialMaker::conductor},
                                 {"coatedconductor", &MaterialMaker::coated_conductor},
                                 {"dielectric", &MaterialMaker::dielectric},
                                 {"thindielectric", &MaterialMaker::thin_dielectric},
                                 {"diffusetransmission", &MaterialMaker::diffuse_transmission},
                                 {"hair", &MaterialMaker::hair},
                                 {"subsurface", &MaterialMaker::subsurface},
                                 {"measured", &MaterialMaker::measured},
                                 {"mix", &MaterialMaker::mix},
                                 {"interface", &MaterialMaker::unseen},
                                 {"none", &MaterialMaker::unseen},
                                 {"", &MaterialMaker::unseen}});

const MaterialType& material_type_of(const Parameters& parameters) {
  static constexpr auto kOld =
      std::to_array<std::string_view>({"matte", "plastic", "uber", "glass", "metal", "mirror", "substrate",
                                       "translucent", "disney", "fourier", "kdsubsurface"});
  return entry_for(parameters, kMaterialTypes, kOld);
}

}  // namespace

MaterialChoice Materials::add(const Parameters& parameters) {
  // What it names may be defined later. Other parameters need not be kept, and some files have millions.
  if (material_type_of(parameters).name != "mix" &&
      std::ranges::count(parameters.all(), std::string_view("texture"), &Parameter::type) == 0)
    return make(parameters, "");
  return &unnamed_.emplace_back(MaterialDefinition{{parameters}});
}

void Materials::define(const std::string& name, Parameters parameters) {
  material_type_of(parameters);
  MaterialDefinition& own = named(name, parameters.place);
  if (!own.parameters.family.empty())
    throw Error(fmt::format("the material {} is defined twice", quote(name)));
  own.parameters = std::move(parameters);
}

MaterialDefinition& Materials::named(const std::string& name, const Place& place) {
  const auto [entry, is_new] = named_.try_emplace(name);
  if (is_new) {
    entry->second.name = name;
    entry->second.parameters.place = place;
  }
  return entry->second;
}

const MaterialPtr& Materials::made(MaterialDefinition& definition) {
  const Parameters& own = definition.parameters;
  if (!definition.made && own.family.empty())
    own.place.fail("no material is named " + quote(definition.name));
  return definition.get(depth_, [&] { return make(own, definition.name); });
}

MaterialPtr Materials::make(const Parameters& own, const std::string& name) {
  Material material = (MaterialMaker{own, values_, *this}.*material_type_of(own).make)();
  const bool has_bumps = own.find("displacement") != nullptr;
  if (const Parameter* file = own.find("normalmap")) {
    material = interchange::with_normal_map(std::move(material),
                                            values_.image(*file, ImageTexture::Encoding::kLinear));
  } else if (has_bumps) {
    material = interchange::with_bump(std::move(material), values_.number_texture(own, "displacement", 0));
  }
  material.has_pbrt_uvs = true;
  material.name = name;
  values_.importer().report_unread(own);
  return std::make_shared<const Material>(std::move(material));
}

}  // namespace raywright::pbrt
