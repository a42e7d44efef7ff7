#include "io/mtl.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace raywright {
namespace {

float read_finite(TextScanner& text) {
  const auto value = static_cast<float>(text.number());
  if (!std::isfinite(value)) text.fail("the number is not finite");
  return value;
}

float read_scalar(TextScanner& text) {
  return std::max(read_finite(text), 0.0F);
}

/// One number stands for a grey.
Color read_color(TextScanner& text) {
  const float red = read_scalar(text);
  if (text.at_statement_end()) return Color::all(red);
  return {red, read_scalar(text), read_scalar(text)};
}

/// Some writers give levels up to 255, which are sRGB, in place of fractions, which are linear.
Color read_reflectance(TextScanner& text) {
  const Color color = read_color(text);
  return min(max_component(color) > 2 ? srgb_to_linear(color / 255) : color, Color::all(1));
}

/// Of "u [v [w]]".
Vec2f read_pair(TextScanner& text, double default_v) {
  const Vec2f pair{read_finite(text), static_cast<float>(text.try_number().value_or(default_v))};
  if (!std::isfinite(pair.y)) text.fail("the number is not finite");
  text.try_number();
  return pair;
}

ImageTexture::Channel channel_named(std::string_view letter) {
  using enum ImageTexture::Channel;
  return letter == "r"   ? kRed
         : letter == "g" ? kGreen
         : letter == "b" ? kBlue
         : letter == "m" ? kAlpha
                         : kAll;
}

/// Its options stand before its file's name.
MtlMap read_map(TextScanner& text, const std::filesystem::path& folder) {
  constexpr std::array kOneWordOptions{"-blendu", "-blendv",     "-boost", "-cc",
                                       "-type",   "-colorspace", "-texres"};
  MtlMap map{.folder = folder};
  TextureLayout& layout = map.layout;
  while (true) {
    const size_t start = text.offset();
    const std::string option = lower_case(text.word());
    if (option == "-s") {
      const auto [width, height] = read_pair(text, 1);
      layout.u.x = width;
      layout.v.y = height;
    } else if (option == "-o") {
      layout.origin = read_pair(text, 0);
    } else if (option == "-t" || option == "-mm") {
      read_pair(text, 0);
    } else if (option == "-bm") {
      map.strength = read_finite(text);
    } else if (option == "-clamp") {
      const bool is_on = equals_ignoring_case(text.word(), "on");
      layout.wrap_u = layout.wrap_v = is_on ? TextureLayout::Wrap::kClamp : TextureLayout::Wrap::kRepeat;
    } else if (option == "-imfchan") {
      map.channel = channel_named(lower_case(text.word()));
    } else if (std::ranges::count(kOneWordOptions, option) > 0) {
      text.word();
    } else {
      text.move_to(start);
      map.name = text.rest_of_line();
      map.place = text.place();
      return map;
    }
  }
}

template <typename Value>
using Keyword = std::pair<std::string_view, Value MtlDefinition::*>;

constexpr auto kShareKeywords = std::to_array<Keyword<std::optional<float>>>({
    {"d", &MtlDefinition::dissolve},
    {"Tr", &MtlDefinition::transparency},
    {"Pr", &MtlDefinition::roughness},
    {"Pm", &MtlDefinition::metallic},
    {"Pc", &MtlDefinition::clear_coat},
    {"Pcr", &MtlDefinition::clear_coat_roughness},
    {"aniso", &MtlDefinition::anisotropy},
    {"anisor", &MtlDefinition::anisotropy_turns},
});

constexpr auto kColorKeywords = std::to_array<Keyword<std::optional<Color>>>({
    {"Ka", &MtlDefinition::ambient},
    {"Kd", &MtlDefinition::diffuse},
    {"Ks", &MtlDefinition::specular},
    {"Tf", &MtlDefinition::filter},
    {"Ps", &MtlDefinition::sheen},
});

constexpr auto kMapKeywords = std::to_array<Keyword<MtlMap>>({
    {"map_Kd", &MtlDefinition::diffuse_map},
    {"map_d", &MtlDefinition::alpha_map},
    {"map_Ke", &MtlDefinition::emission_map},
    {"map_Pr", &MtlDefinition::roughness_map},
    {"map_Pm", &MtlDefinition::metallic_map},
    {"norm", &MtlDefinition::normal_map},
    {"map_Kn", &MtlDefinition::normal_map},
    {"bump", &MtlDefinition::bump_map},
    {"map_bump", &MtlDefinition::bump_map},
});

void read_statement(std::string_view keyword, TextScanner& text, const std::filesystem::path& folder,
                    MtlDefinition& definition) {
  const auto is = [&](std::string_view other) { return equals_ignoring_case(keyword, other); };
  if (const size_t start = text.offset(); is("d") && text.word() != "-halo") text.move_to(start);
  for (const auto& [name, member] : kShareKeywords) {
    if (is(name)) definition.*member = std::min(read_scalar(text), 1.0F);
  }
  for (const auto& [name, member] : kColorKeywords) {
    if (is(name)) definition.*member = read_reflectance(text);
  }
  for (const auto& [name, member] : kMapKeywords) {
    if (is(name)) definition.*member = read_map(text, folder);
  }
  if (is("Ke")) definition.emission = read_color(text);
  if (is("Ns")) definition.shininess = read_scalar(text);
  if (is("Ni")) definition.ior = read_scalar(text);
  if (is("illum")) definition.illumination_model = static_cast<int>(std::min(read_scalar(text), 10.0F));
  if (!definition.is_from_blender) return;
  if (is("map_Ns")) definition.roughness_map = read_map(text, folder);
  if (is("map_refl") || is("refl")) definition.metallic_map = read_map(text, folder);
}

}  // namespace

MaterialLibrary::MaterialLibrary(const ModelFile& model)
    : model_path_(model.path),
      warn_(model.options.warn),
      access_(model.path, model.options),
      textures_({access_, warn_}) {}

void MaterialLibrary::read(std::string_view names, const std::string& place) {
  // Blanks both separate names and occur in them, so the extension tells where one ends.
  TextScanner text(names, place);
  while (!text.at_statement_end()) {
    const size_t start = text.offset();
    while (!text.at_line_end() && find_ignoring_case(text.word(), ".mtl") == std::string_view::npos) {
    }
    read_library(TextScanner(names.substr(start, text.offset() - start), place).rest_of_line(), place);
  }
}

void MaterialLibrary::read_library(std::string_view name, const std::string& place) {
  if (!names_read_.emplace(name).second) return;
  const std::optional<Error> failure = try_to_read(name);
  if (!failure) return;
  has_failed_ = true;
  // Renaming a model and its library together leaves the old name inside the model.
  const std::string namesake = without_extension(model_path_.filename()).string() + ".mtl";
  const bool has_stand_in = names_read_.insert(namesake).second && !try_to_read(namesake);
  warn_(place + ": " + failure->what() +
        (has_stand_in ? "; reading " + quote(namesake) + " instead" : "; its materials are left out"));
}

std::optional<Error> MaterialLibrary::try_to_read(std::string_view name) {
  try {
    parse(access_.find(name, model_path_.parent_path()));
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

void MaterialLibrary::parse(const std::filesystem::path& path) {
  std::string bytes = access_.read(path);
  convert_to_utf8(bytes, path.string());
  TextScanner text(bytes, path.string());
  const std::filesystem::path folder = path.parent_path();
  MtlDefinition* definition = nullptr;
  bool is_from_blender = false;
  for (; text.find_word(); text.skip_line()) {
    const std::string_view keyword = text.word();
    if (equals_ignoring_case(keyword, "newmtl")) {
      const std::string name(text.rest_of_line());
      definition = &(definitions_[name] = {.name = name, .is_from_blender = is_from_blender});
    } else if (definition == nullptr) {
      is_from_blender = is_from_blender || (keyword == "#" && text.word() == "Blender");
    } else {
      try {
        read_statement(keyword, text, folder, *definition);
      } catch (const Error& error) {
        warn_(std::string(error.what()) + "; the line is left out");
      }
    }
  }
}

const MtlDefinition* MaterialLibrary::find(const std::string& name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : &found->second;
}

MaterialPtr MaterialLibrary::make_material(const MtlDefinition& definition, bool with_textures) {
  // A library in which nothing could be seen has `d` the wrong way round.
  if (!inverts_dissolve_) {
    inverts_dissolve_ =
        std::ranges::all_of(definitions_, [](const auto& entry) { return entry.second.dissolve == 0; });
  }
  MtlDefinition mended = definition;
  if (*inverts_dissolve_) mended.dissolve = 1;
  return std::make_shared<Material>(material_from(mended, with_textures ? &textures_ : nullptr));
}

}  // namespace raywright
