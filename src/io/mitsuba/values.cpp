#include "io/mitsuba/values.h"

#include <charconv>

#include "base/words.h"
#include "io/interchange/materials.h"
#include "io/interchange/spectra.h"

namespace raywright::mitsuba {
namespace {

using interchange::sampled_spectrum;

Color color_of(const interchange::Spectrum& spectrum, Values::Use use) {
  return use == Values::Use::kLight ? interchange::light_color(spectrum)
                                    : interchange::reflectance_color(spectrum);
}

/// Before any flip.
TextureLayout layout_of(const Plugin& own) {
  const Transform to_uv = own.transform("to_uv");
  const auto flat = [](Vec3d v) { return Vec2f{static_cast<float>(v.x), static_cast<float>(v.y)}; };
  if (!own.is_old || own.find("to_uv") != nullptr) return {flat(to_uv.x), flat(to_uv.y), flat(to_uv.origin)};
  const double both = own.number("uvscale", 1);
  return {{own.real("uscale", both), 0},
          {0, own.real("vscale", both)},
          {own.real("uoffset", 0), own.real("voffset", 0)}};
}

}  // namespace

Color Values::plain_color(const Parameter& parameter, bool is_old, Use use) const {
  const std::vector<double>& numbers = parameter.numbers;
  if (parameter.type == "blackbody") {
    if (numbers.empty()) parameter.fail("needs a temperature");
    return color_of(interchange::blackbody(std::min(numbers[0], 1e9)), use) *
           static_cast<float>(numbers.size() > 1 ? numbers[1] : 1);
  }
  if (parameter.type == "spectrum" && numbers.size() != 1) {
    return color_of(sampled_spectrum(parameter.words.empty()
                                         ? numbers
                                         : interchange::numbers_in(importer.read_text(parameter.word()))),
                    use);
  }
  // Since Mitsuba 2, light that is even over all wavelengths is a little red.
  if (parameter.type == "spectrum" && !is_old) return color_of([&](double) { return numbers[0]; }, use);
  Color color;
  if (parameter.type.ends_with("rgb") && !parameter.words.empty()) {
    const std::string& digits = parameter.word();
    uint32_t rgb = 0;
    if (digits.size() != 7 ||
        std::from_chars(digits.data() + 1, digits.data() + 7, rgb, 16).ptr != digits.data() + 7)
      parameter.fail("must be three numbers, or #rrggbb");
    color = linear_to_srgb(hex_color(rgb));
  } else {
    color = to_float(numbers.size() == 3 ? Vec3d{numbers[0], numbers[1], numbers[2]}
                                         : Vec3d::all(parameter.number()));
  }
  return parameter.type == "srgb" ? srgb_to_linear(min(max(color, Color{}), Color::all(1000))) : color;
}

Textured<Color> Values::color_texture(const Plugin& owner, std::string_view name, Color fallback, Use use) {
  const Parameter* found = owner.find(name);
  if (found == nullptr) return {fallback};
  const Plugin* plugin = document.plugin_of(*found);
  if (plugin == nullptr) return {found->place.naming([&] { return plain_color(*found, owner.is_old, use); })};
  if (plugin->family != "texture" && plugin->family != "spectrum")
    found->fail("must be a colour or a texture, not " + plugin->title());
  return texture_of(*plugin, use);
}

Textured<float> Values::luminance_of(const Textured<Color>& color) {
  const Color weights = GreyTexture().weights;
  if (color.value == Color::all(color.value.x))
    return {color.value.x, interchange::grey_of(color.texture, weights)};
  return {luminance(color.value), interchange::grey_of(color.texture, weights)};
}

Textured<float> Values::number_texture(const Plugin& owner, std::string_view name, float fallback) {
  return luminance_of(color_texture(owner, name, Color::all(fallback), Use::kNumber));
}

Color Values::color(const Plugin& owner, std::string_view name, Color fallback, Use use) {
  const auto [value, texture] = color_texture(owner, name, fallback, use);
  if (texture) importer.approximate(owner.need(name).place, "a texture for " + quote(name), "by a constant");
  return texture ? fallback : value;
}

Textured<Color> Values::texture_of(const Plugin& plugin, Use use) {
  const bool before = take_use_of_vertex_colors();
  const Made made = document.once(textures_[static_cast<size_t>(use)], plugin, [&] {
    const Textured<Color> texture = make_texture(plugin, use);
    return Made{texture, uses_vertex_colors_};
  });
  uses_vertex_colors_ = before || made.uses_vertex_colors;
  return made.texture;
}

Textured<Color> Values::bitmap(const Plugin& own) {
  using Wrap = TextureLayout::Wrap;
  ImageTexture node{layout_of(own)};
  TextureLayout& layout = node.layout;
  // Its top row is at v = 0.
  layout = {{layout.u.x, -layout.u.y}, {layout.v.x, -layout.v.y}, {layout.origin.x, 1 - layout.origin.y}};
  const auto wrap = [&](std::string_view name) {
    const size_t mode = own.choice(own.find(name) != nullptr ? name : "wrap_mode",
                                   {"repeat", "clamp", "mirror", "zero", "one"});
    if (mode > 2) importer.approximate(own.place, "a bitmap with a plain border", "by one that is clamped");
    return mode > 2 ? Wrap::kClamp : static_cast<Wrap>(mode);
  };
  layout.wrap_u = wrap("wrap_mode_u");
  layout.wrap_v = wrap("wrap_mode_v");
  layout.nearest = own.word("filter_type") == "nearest";
  const float gamma = own.is_old ? own.real("gamma", 0, {-1, 100}) : 0;
  node.encoding =
      own.flag("raw", false) || gamma > 0 ? ImageTexture::Encoding::kLinear : ImageTexture::Encoding::kSrgb;
  if (own.is_old)
    node.channel = static_cast<ImageTexture::Channel>(own.choice("channel", {"", "r", "g", "b", "a"}));
  own.ignore({"accel", "format", "max_anisotropy", "cache"});
  const Parameter& file = own.need("filename");
  const MipMapPtr image = importer.image(file, node.encoding == ImageTexture::Encoding::kSrgb);
  const TexturePtr texture = std::make_shared<Texture>(node, TextureSlots(), image);
  return {Color::all(1), gamma > 0 ? power({1, texture}, gamma).texture : texture};
}

Color Values::make_spectrum(const Plugin& own, Use use) {
  const auto listed = [&](std::string_view name) { return interchange::numbers_in(own.need(name).word()); };
  if (own.type == "srgb" || own.type == "rgb")
    return color(own, own.find("color") != nullptr ? "color" : "value", {});
  if (own.type == "rawconstant") return color(own, "value", {});
  if (own.type == "d65") {
    const Plugin* inner = document.child(own, "spectrum");
    return (inner != nullptr ? texture_of(*inner).value : color(own, "color", Color::all(1))) *
           own.real("scale", 1);
  }
  if (own.type == "uniform") return color_of([value = own.number("value", 1)](double) { return value; }, use);
  if (own.type == "blackbody")
    return color_of(interchange::blackbody(own.need("temperature").number({0, 1e9})), use);
  if (own.type != "regular" && own.type != "irregular") {
    own.refuse_type(std::vector<std::string>{"bitmap", "checkerboard", "mesh_attribute", "srgb", "d65",
                                             "uniform", "blackbody", "regular", "irregular"});
  }
  const std::vector<double> levels = listed("values");
  std::vector<double> waves = own.type == "irregular" ? listed("wavelengths") : levels, pairs;
  if (waves.size() != levels.size() || levels.size() < 2)
    throw Error("it needs as many wavelengths as values, and two or more");
  for (size_t i = 0; i < levels.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(levels.size() - 1);
    pairs.push_back(own.type == "irregular" ? waves[i]
                                            : mix(own.need("wavelength_min").number(),
                                                  own.need("wavelength_max").number(), share));
    pairs.push_back(levels[i]);
  }
  return color_of(sampled_spectrum(std::move(pairs)), use);
}

Textured<Color> Values::make_texture(const Plugin& own, Use use) {
  const auto input = [&](std::string_view name, float fallback) {
    return color_texture(own, name, Color::all(fallback), use);
  };
  TextureSlots inputs;
  if (own.type == "bitmap") return bitmap(own);
  if (own.type == "checkerboard") {
    CheckerTexture node{inputs.add(input("color0", 0.4F)), inputs.add(input("color1", 0.2F)), layout_of(own)};
    // Since Mitsuba 2, the squares change places where the board stands for a number.
    if (use == Use::kNumber && !own.is_old) node.layout.origin.x += 0.5F;
    return {Color::all(1), std::make_shared<Texture>(node, std::move(inputs))};
  }
  if (own.type == "scale") {
    const Plugin* inner = document.child(own, "texture");
    return tinted(inner != nullptr ? texture_of(*inner, use) : input("value", 1),
                  {color(own, "scale", Color::all(1))});
  }
  if (own.type == "vertexcolors" || (own.type == "mesh_attribute" && own.word("name") == "vertex_color")) {
    uses_vertex_colors_ = true;
    return {Color::all(own.real("scale", 1))};
  }
  for (const std::string_view other : {"mesh_attribute", "volume", "gridtexture", "wireframe", "curvature"}) {
    if (own.type != other) continue;
    Textured<Color> plain = input(own.find("interior_color") != nullptr ? "interior_color" : "color0", 0.5F);
    importer.approximate(own, "by one colour");
    return plain;
  }
  return {make_spectrum(own, use)};
}

}  // namespace raywright::mitsuba
