#include "io/mtl.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace raywright {
namespace {

float read_scalar(TextScanner& text) {
  const auto value = static_cast<float>(text.number());
  if (!std::isfinite(value)) text.fail("the number is not finite");
  return std::max(value, 0.0F);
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
  const Vec2f pair{static_cast<float>(text.number()),
                   static_cast<float>(text.try_number().value_or(default_v))};
  text.try_number();
  return pair;
}

/// Reads the options of a map, which stand before its file's name.
UvTransform read_map_options(TextScanner& text) {
  constexpr std::array kOneWordOptions{"-blendu", "-blendv",  "-bm",   "-boost",      "-cc",
                                       "-clamp",  "-imfchan", "-type", "-colorspace", "-texres"};
  UvTransform transform;
  while (true) {
    const size_t start = text.offset();
    const std::string_view option = text.word();
    if (option == "-s") {
      transform.scale = read_pair(text, 1);
    } else if (option == "-o") {
      transform.offset = read_pair(text, 0);
    } else if (option == "-t" || option == "-mm") {
      read_pair(text, 0);
    } else if (std::ranges::count(kOneWordOptions, option) > 0) {
      text.word();
    } else {
      text.move_to(start);
      return transform;
    }
  }
}

void read_statement(std::string_view keyword, TextScanner& text, const std::filesystem::path& folder,
                    MtlDefinition& definition) {
  const auto is = [&](std::string_view other) { return equals_ignoring_case(keyword, other); };
  if (is("Kd")) definition.diffuse = read_reflectance(text);
  if (is("Ks")) definition.specular = read_reflectance(text);
  if (is("Ke")) definition.emission = read_color(text);
  if (is("Ns")) definition.shininess = read_scalar(text);
  if (is("Ni")) definition.ior = read_scalar(text);
  if (is("Pr")) definition.roughness = std::min(read_scalar(text), 1.0F);
  if (is("Pm")) definition.metallic = std::min(read_scalar(text), 1.0F);
  if (is("illum")) definition.illumination_model = static_cast<int>(std::min(read_scalar(text), 10.0F));
  if (is("map_Ke")) definition.has_emission_map = true;
  if (is("map_Kd")) {
    definition.uv_transform = read_map_options(text);
    definition.texture_name = text.rest_of_line();
    definition.texture_folder = folder;
    definition.texture_place = text.place();
  }
}

float roughness_of(const MtlDefinition& definition) {
  if (definition.roughness) return *definition.roughness;
  if (definition.illumination_model < 2 || definition.specular == Color{}) return 1;
  if (!definition.shininess) return PbrBase{}.roughness.value;
  // The inverse of what Blender writes, which also spreads the format's range of 0 to 1000 evenly to the eye.
  return 1 - std::sqrt(std::min(*definition.shininess / 1000, 1.0F));
}

/// Before Pm, a metal was written as ray-traced reflection with next to no diffuse colour.
bool is_classic_metal(const MtlDefinition& definition) {
  return !definition.metallic && (definition.illumination_model == 3 || definition.illumination_model == 5) &&
         max_component(definition.diffuse.value_or(Color{})) < 0.05F &&
         max_component(definition.specular.value_or(Color{})) > 0.5F;
}

}  // namespace

MaterialLibrary::MaterialLibrary(const ModelFile& model)
    : model_path_(model.path),
      warn_(model.options.warn),
      access_(model.path, model.options),
      textures_(access_, warn_) {}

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
  const std::string namesake = model_path_.stem().string() + ".mtl";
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
  for (; text.find_word(); text.skip_line()) {
    const std::string_view keyword = text.word();
    if (equals_ignoring_case(keyword, "newmtl")) {
      definition = &(definitions_[std::string(text.rest_of_line())] = {});
    } else if (definition != nullptr) {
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

MaterialPtr MaterialLibrary::make_material(const std::string& name, const MtlDefinition& definition,
                                           bool with_texture) {
  const bool is_metal = definition.texture_name.empty() && is_classic_metal(definition);
  const PbrBase base{.roughness = roughness_of(definition),
                     .metallic = is_metal ? 1 : definition.metallic.value_or(0)};
  Material material{{.bsdf = Pbr{.base = base}}, name};
  Color& color = material.color.value;
  // Without the map that confines it, the glow would cover the whole surface.
  if (!definition.has_emission_map) material.emission = definition.emission;
  // Writers put 0 or 1 for "not set", which would take away all gloss.
  if (const float ior = definition.ior.value_or(1); ior > 1.01F) material.ior = std::min(ior, 3.0F);

  if (definition.texture_name.empty()) {
    color = (is_metal ? definition.specular : definition.diffuse).value_or(color);
    return std::make_shared<Material>(material);
  }
  if (with_texture) {
    material.textures.attach(
        material.color,
        textures_.load(definition.texture_name, definition.texture_folder, definition.texture_place));
  }
  // In the programs that write these files a texture replaces the colour, and Kd is left black or grey.
  if (material.color.is_textured()) {
    color = Color::all(1);
  } else if (definition.diffuse != Color{}) {
    color = definition.diffuse.value_or(color);
  }
  return std::make_shared<Material>(material);
}

}  // namespace raywright
