#include "io/threemf/resources.h"

#include <numeric>

namespace raywright::threemf {
namespace {

using GroupKind = PropertyGroup::Kind;

constexpr Rgba kWhite{Color::all(1)};
constexpr Rgba kGrey{MaterialValues{}.color.value};
/// What an index of refraction of 1.5 reflects head-on.
constexpr float kUsualReflectance = 0.04F;
constexpr size_t kMaxLayers = 64;

float fraction(const Element& element, std::string_view attribute, double fallback) {
  return static_cast<float>(std::clamp(element.number(attribute, fallback), 0.0, 1.0));
}

void add_entry(const Element& element, Rgba color, PropertyGroup& group) {
  group.entries.push_back({color, element.index("displaypropertiesid", group.display)});
  if (group.kind == GroupKind::kMaterials) group.names.emplace_back(element.text("name"));
}

Children read_composites(const Element& element, const Resources& resources, PropertyGroup& group) {
  const auto base = resources.groups.find(element.index("matid"));
  std::vector<Color> colors;
  for (const uint32_t index : element.indices("matindices")) {
    const bool known = base != resources.groups.end() && index < base->second.entries.size();
    colors.push_back(known ? base->second.entries[index].color.color : kGrey.color);
  }
  if (colors.empty() || colors.size() > kMaxLayers) element.refuse("matindices", "from 1 to 64 indices");
  return {[&group, colors](const Element& composite) -> Children {
    std::vector<double> shares = composite.numbers("values");
    shares.resize(colors.size());
    for (double& share : shares) share = std::clamp(share, 0.0, 1.0);
    if (std::ranges::max(shares) == 0) std::ranges::fill(shares, 1);
    const double total = std::reduce(shares.begin(), shares.end());
    Color mixed;
    for (size_t i = 0; i < colors.size(); ++i) mixed += colors[i] * static_cast<float>(shares[i] / total);
    add_entry(composite, {mixed}, group);
    return {};
  }};
}

void read_layers(const Element& element, PropertyGroup& group) {
  group.layers = element.indices("pids");
  if (group.layers.size() > kMaxLayers) element.refuse("pids", "at most 64 ids");
  group.multiplies = {false};
  for (const std::string_view method : split_list(element.text("blendmethods")))
    group.multiplies.push_back(method == "multiply");
  group.multiplies.resize(group.layers.size());
}

Children read_entries(PropertyGroup& group) {
  return {[&group](const Element& entry) -> Children {
    const auto is = [&](GroupKind kind, std::string_view name) {
      return group.kind == kind && entry.name() == name;
    };
    if (is(GroupKind::kMaterials, "base")) add_entry(entry, entry.color("displaycolor", kGrey), group);
    if (is(GroupKind::kColors, "color")) add_entry(entry, entry.color("color", kGrey), group);
    if (is(GroupKind::kLayers, "multi")) group.stacks.push_back(entry.indices("pindices"));
    if (is(GroupKind::kCoordinates, "tex2coord"))
      group.uvs.push_back({static_cast<float>(entry.real("u")), static_cast<float>(entry.real("v"))});
    return {};
  }};
}

TextureSource read_texture(const Element& element) {
  using Wrap = TextureLayout::Wrap;
  const std::string_view u = element.text("tilestyleu", "wrap");
  const std::string_view v = element.text("tilestylev", "wrap");
  const auto wrap = [](std::string_view style) {
    return style == "mirror"                     ? Wrap::kMirror
           : style == "clamp" || style == "none" ? Wrap::kClamp
                                                 : Wrap::kRepeat;
  };
  return {std::string(element.text("path")),
          {.wrap_u = wrap(u), .wrap_v = wrap(v), .nearest = element.text("filter") == "nearest"},
          {u == "none", v == "none"}};
}

MaterialValues read_translucent(const Element& element, double unit) {
  std::vector<double> attenuation = element.numbers("attenuation");
  std::vector<double> ior = element.numbers("refractiveindex");
  attenuation.resize(3);
  ior.resize(3, ior.empty() ? 1 : ior.back());
  MaterialValues values = kPrintedPlastic;
  values.bsdf =
      Pbr{.base = {.roughness = fraction(element, "roughness", 0)}, .transmission = 1, .solid = true};
  values.ior = static_cast<float>(std::clamp(ior[1], 1.0, 5.0));
  for (int i = 0; i < 3; ++i)
    values.interior.absorption[i] = static_cast<float>(std::clamp(attenuation[i] * unit, 0.0, 1e9));
  return values;
}

Children read_display(const Element& element, double unit, Display& display) {
  MaterialValues values = kPrintedPlastic;
  PbrBase& base = std::get<Pbr>(values.bsdf).base;
  if (element.name() == "pbmetallictexturedisplayproperties") {
    values.color = element.color("basecolorfactor", kWhite).color;
    base.metallic = fraction(element, "metallicfactor", 1);
    base.roughness = fraction(element, "roughnessfactor", 1);
    display = {.values = {values},
               .metallic = element.index("metallictextureid", kNoId),
               .roughness = element.index("roughnesstextureid", kNoId)};
  } else if (element.name() == "pbspeculartexturedisplayproperties") {
    values.color = element.color("diffusefactor", kWhite).color;
    base.specular_color = element.color("specularfactor", kWhite).color / kUsualReflectance;
    base.roughness = 1 - fraction(element, "glossinessfactor", 1);
    display = {.values = {values},
               .specular = element.index("speculartextureid", kNoId),
               .glossiness = element.index("glossinesstextureid", kNoId)};
  }
  return {[&display, unit](const Element& entry) -> Children {
    MaterialValues own = kPrintedPlastic;
    PbrBase& gloss = std::get<Pbr>(own.bsdf).base;
    if (entry.name() == "pbmetallic") {
      gloss.metallic = fraction(entry, "metallicness", 0);
      gloss.roughness = fraction(entry, "roughness", 1);
    } else if (entry.name() == "pbspecular") {
      gloss.specular_color =
          entry.color("specularcolor", {Color::all(kUsualReflectance)}).color / kUsualReflectance;
      gloss.roughness = 1 - fraction(entry, "glossiness", 0);
    } else if (entry.name() == "translucent") {
      own = read_translucent(entry, unit);
    }
    display.values.push_back(own);
    return {};
  }};
}

}  // namespace

Children read_resource(const Element& element, double unit, Resources& resources) {
  const std::string_view name = element.name();
  const auto add_group = [&](GroupKind kind) -> PropertyGroup& {
    return resources.groups[element.index("id")] = {.kind = kind,
                                                    .texture = element.index("texid", kNoId),
                                                    .display = element.index("displaypropertiesid", kNoId)};
  };
  if (name == "basematerials") return read_entries(add_group(GroupKind::kMaterials));
  if (name == "colorgroup") return read_entries(add_group(GroupKind::kColors));
  if (name == "texture2dgroup") return read_entries(add_group(GroupKind::kCoordinates));
  if (name == "compositematerials")
    return read_composites(element, resources, add_group(GroupKind::kMaterials));
  if (name == "multiproperties") {
    PropertyGroup& group = add_group(GroupKind::kLayers);
    read_layers(element, group);
    return read_entries(group);
  }
  if (name.ends_with("displayproperties"))
    return read_display(element, unit, resources.displays[element.index("id")]);
  if (name == "texture2d") resources.textures[element.index("id")] = read_texture(element);
  return {};
}

}  // namespace raywright::threemf
