// The constructors of materials and textures.
#include "image/levels.h"
#include "io/lua/assets.h"
#include "io/lua/rw.h"

namespace raywright {
namespace {

constexpr NumberRange kRefractiveIndex{0.01, 100, "a number from 0.01 to 100"};

/// Fills in a material from those of its keys that are given.
class MaterialReader {
 public:
  MaterialReader(const LuaTable& arguments, const MaterialValues& defaults)
      : arguments_(arguments), material_{defaults} {}

  void number(std::string_view key, float MaterialValues::*field, const NumberRange& range,
              std::optional<MapSlot> slot = {}) {
    const LuaValue value = arguments_[key];
    if (slot && take_map(value, *slot)) {
      material_.*field = 1;
      if (slot == kSpecularMap || slot == kSheenRoughnessMap) move_grey_to_alpha(material_.maps[*slot]);
    } else {
      material_.*field = static_cast<float>(value.number(range, material_.*field));
    }
  }

  void color(std::string_view key, Color MaterialValues::*field, const NumberRange& range,
             std::optional<MapSlot> slot = {}) {
    const LuaValue value = arguments_[key];
    material_.*field = slot && take_map(value, *slot) ? Color::all(1) : value.color(range, material_.*field);
  }

  void normal_map(std::string_view key, MapSlot slot) {
    const LuaValue value = arguments_[key];
    if (value && (!take_map(value, slot) || material_.maps[slot].texture->checker))
      value.fail_expecting("an rw.image");
  }

  Material& material() { return material_; }

 private:
  bool take_map(const LuaValue& value, MapSlot slot) {
    const auto* map = value.as<Shared<TextureMap>>();
    if (map == nullptr) return false;
    const auto& squares = (*map)->texture->checker;
    if (squares && slot != kEmissionMap && max_component(max((*squares)[0], (*squares)[1])) > 1) {
      value.fail_expecting("a checker of colours from 0 to 1");
    }
    material_.maps[slot] = **map;
    return true;
  }

  /// A checker has no alpha, so it becomes an image.
  void move_grey_to_alpha(TextureMap& map) const {
    if (!map.texture->checker) {
      map.texture = ScriptAssets::of(arguments_.lua()).grey_texture(map.texture);
      return;
    }
    Image<Rgba8> image({2, 2});
    for (int square = 0; square < 4; ++square) {
      const int x = square % 2, y = square / 2;
      image.at(x, y).a = to_level((*map.texture->checker)[x == y ? 1 : 0].y);
    }
    map.texture = arguments_.script().hold(Texture{std::move(image)});
    map.layout.nearest = true;
  }

  const LuaTable& arguments_;
  Material material_;
};

/// A constructor has refused the keys that are not its own, so one reading serves all kinds.
ScriptObject read_material(const LuaTable& arguments, const MaterialValues& defaults) {
  using Values = MaterialValues;
  MaterialReader read(arguments, defaults);
  if (defaults.kind == Material::Kind::kPhong) {
    read.color("diffuse", &Values::color, kZeroOrMore, kColorMap);
    read.color("specular", &Values::highlight, kZeroOrMore);
  } else {
    read.color("color", &Values::color, kZeroToOne, kColorMap);
    read.number("specular", &Values::specular, kZeroToOne, kSpecularMap);
  }
  read.number("roughness", &Values::roughness, kZeroToOne, kRoughnessMap);
  read.number("metallic", &Values::metallic, kZeroToOne, kMetallicMap);
  read.number("ior", &Values::ior, kRefractiveIndex);
  read.number("transmission", &Values::transmission, kZeroToOne, kTransmissionMap);
  read.color("specular_color", &Values::specular_color, kZeroOrMore, kSpecularColorMap);
  read.color("sheen", &Values::sheen, kZeroToOne, kSheenMap);
  read.number("sheen_roughness", &Values::sheen_roughness, kZeroToOne, kSheenRoughnessMap);
  read.number("clear_coat", &Values::clear_coat, kZeroToOne, kClearCoatMap);
  read.number("clear_coat_roughness", &Values::clear_coat_roughness, kZeroToOne, kClearCoatRoughnessMap);
  read.color("absorption", &Values::absorption, kZeroOrMore);
  read.color("scattering", &Values::scattering, kZeroOrMore);
  read.number("shininess", &Values::shininess, kZeroOrMore);
  read.color("mirror", &Values::mirror, kZeroToOne);
  read.color("transmit", &Values::transmit, kZeroToOne);
  read.number("alpha", &Values::alpha, kZeroToOne);
  read.number("alpha_cutoff", &Values::alpha_cutoff, kZeroToOne);
  read.color("emission", &Values::emission, kZeroOrMore, kEmissionMap);
  read.number("normal_scale", &Values::normal_scale, kAnyNumber);
  read.normal_map("normal_map", kNormalMap);
  read.normal_map("clear_coat_normal_map", kClearCoatNormalMap);

  Material& material = read.material();
  material.solid = arguments["solid"].flag(false);
  material.priority = static_cast<int>(arguments["priority"].integer(-1000, 1000, 0));
  material.uses_alpha = arguments["alpha"] || arguments["alpha_cutoff"];
  material.two_sided_emission = arguments["two_sided"].flag(false);
  material.catches_shadows = arguments["catches_shadows"].flag(false);
  return arguments.script().hold(std::move(material));
}

ScriptObject rw_diffuse(const LuaTable& arguments) {
  return read_material(arguments, {});
}

ScriptObject rw_mirror(const LuaTable& arguments) {
  return read_material(arguments, {.kind = Material::Kind::kMirror, .color = Color::all(1), .roughness = 0});
}

ScriptObject rw_metal(const LuaTable& arguments) {
  return read_material(arguments, {.kind = Material::Kind::kPbr, .roughness = 0.25F, .metallic = 1});
}

ScriptObject rw_glass(const LuaTable& arguments) {
  return read_material(arguments, {.kind = Material::Kind::kGlass, .color = Color::all(1), .roughness = 0});
}

ScriptObject rw_translucent(const LuaTable& arguments) {
  return read_material(
      arguments,
      {.kind = Material::Kind::kTranslucent, .color = Color::all(0.4F), .transmit = Color::all(0.4F)});
}

ScriptObject rw_pbr(const LuaTable& arguments) {
  return read_material(arguments, {.kind = Material::Kind::kPbr});
}

ScriptObject rw_phong(const LuaTable& arguments) {
  return read_material(arguments, {.kind = Material::Kind::kPhong});
}

/// Two numbers, or one for both.
Vec2f read_pair(const LuaValue& value, double fallback) {
  std::array<double, 2> pair{};
  if (value.type() == LUA_TTABLE) {
    value.read(pair);
  } else {
    pair.fill(value.number(kAnyNumber, fallback));
  }
  return {static_cast<float>(pair[0]), static_cast<float>(pair[1])};
}

TextureLayout read_layout(const LuaTable& arguments) {
  const Vec2f scale = read_pair(arguments["scale"], 1);
  const auto wrap = static_cast<TextureLayout::Wrap>(arguments["wrap"].choice({"repeat", "clamp", "mirror"}));
  return {.u = {scale.x, 0},
          .v = {0, scale.y},
          .origin = read_pair(arguments["offset"], 0),
          .wrap_u = wrap,
          .wrap_v = wrap,
          .nearest = arguments["nearest"].flag(false)};
}

ScriptObject rw_image(const LuaTable& arguments) {
  const TextureLayout layout = read_layout(arguments);
  const std::filesystem::path path = named_file(arguments, arguments.item(1, "the file's name"));
  return arguments.script().hold(TextureMap{ScriptAssets::of(arguments.lua()).texture(path), layout});
}

ScriptObject rw_checker(const LuaTable& arguments) {
  const std::array colors{arguments.item(1, "the first colour").color(kZeroOrMore, Color::all(0.8F)),
                          arguments.item(2, "the second colour").color(kZeroOrMore, Color::all(0.1F))};
  Script& script = arguments.script();
  return script.hold(TextureMap{script.hold(Texture{{}, colors}), read_layout(arguments)});
}

}  // namespace

std::span<const RwConstructor> material_constructors() {
  constexpr std::string_view kSurfaceKeys = "emission two_sided normal_map normal_scale";
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"diffuse", rw_diffuse, "color catches_shadows", kSurfaceKeys},
      {"mirror", rw_mirror, "color", kSurfaceKeys},
      {"metal", rw_metal, "color roughness", kSurfaceKeys},
      {"glass", rw_glass, "ior roughness absorption scattering priority", kSurfaceKeys},
      {"translucent", rw_translucent, "color transmit", kSurfaceKeys},
      {"pbr", rw_pbr,
       "color metallic roughness ior transmission solid absorption scattering priority specular "
       "specular_color "
       "sheen sheen_roughness clear_coat clear_coat_roughness clear_coat_normal_map alpha alpha_cutoff",
       kSurfaceKeys},
      {"phong", rw_phong, "diffuse specular shininess mirror transmit ior", kSurfaceKeys},
      {"image", rw_image, "scale offset wrap nearest", "", 1},
      {"checker", rw_checker, "scale offset", "", 2},
  });
  return kAll;
}

}  // namespace raywright
