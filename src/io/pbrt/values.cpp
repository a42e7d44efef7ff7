#include "io/pbrt/values.h"

#include <fmt/core.h>

#include "base/words.h"
#include "io/interchange/materials.h"
#include "io/interchange/measured.h"

namespace raywright::pbrt {
namespace {

struct NamedPair {
  std::string_view name;
  double first, second;
};

/// The index at Fraunhofer's d line and the Abbe number, from Schott's catalogue.
constexpr auto kGlasses = std::to_array<NamedPair>({{"glass-BK7", 1.5168, 64.2},
                                                    {"glass-BAF10", 1.67, 47.1},
                                                    {"glass-FK51A", 1.4866, 84.5},
                                                    {"glass-LASF9", 1.8503, 32.2},
                                                    {"glass-F5", 1.6727, 32.3},
                                                    {"glass-F10", 1.7283, 28.5},
                                                    {"glass-F11", 1.7847, 25.7}});

/// The chromaticities of CIE's illuminants, and of ACES's white.
constexpr auto kIlluminants = std::to_array<NamedPair>({{"stdillum-A", 0.4476, 0.4074},
                                                        {"stdillum-D50", 0.3457, 0.3585},
                                                        {"stdillum-D65", 0.3127, 0.3290},
                                                        {"stdillum-F1", 0.3131, 0.3373},
                                                        {"stdillum-F2", 0.3721, 0.3753},
                                                        {"stdillum-F3", 0.4091, 0.3943},
                                                        {"stdillum-F4", 0.4402, 0.4033},
                                                        {"stdillum-F5", 0.3138, 0.3453},
                                                        {"stdillum-F6", 0.3779, 0.3883},
                                                        {"stdillum-F7", 0.3129, 0.3293},
                                                        {"stdillum-F8", 0.3459, 0.3587},
                                                        {"stdillum-F9", 0.3742, 0.3728},
                                                        {"stdillum-F10", 0.3461, 0.3590},
                                                        {"stdillum-F11", 0.3805, 0.3771},
                                                        {"stdillum-F12", 0.4369, 0.4044},
                                                        {"illum-acesD60", 0.3217, 0.3377}});

const NamedPair* pair_named(std::span<const NamedPair> table, const Parameter& parameter) {
  const auto found =
      parameter.words.empty() ? table.end() : std::ranges::find(table, parameter.word(), &NamedPair::name);
  return found != table.end() ? &*found : nullptr;
}

/// Nothing for a spectrum that has to be integrated.
std::optional<Color> plain_color(const Parameter& parameter) {
  const std::string_view type = parameter.type;
  if (type == "color" || type == "xyz" || (type == "blackbody" && parameter.numbers.size() == 2))
    refuse_version_3(parameter.place, quote(parameter.type + ' ' + parameter.name));
  if (type == "float") return Color::all(static_cast<float>(parameter.number()));
  if (type == "rgb") {
    const std::span<const double> rgb = parameter.exactly(3);
    return to_float(Vec3d{rgb[0], rgb[1], rgb[2]});
  }
  if (type == "blackbody") return std::nullopt;
  if (type != "spectrum")
    parameter.fail("must be of the type rgb, spectrum or blackbody, not " + quote(parameter.type));
  if (const NamedPair* light = pair_named(kIlluminants, parameter))
    return interchange::color_of_chromaticity(light->first, light->second);
  if (const NamedPair* glass = pair_named(kGlasses, parameter))
    return Color::all(static_cast<float>(glass->first));
  const std::string_view name = parameter.words.empty() ? std::string_view() : parameter.word();
  constexpr std::string_view kStart = "metal-";
  if (!name.starts_with(kStart) || !(name.ends_with("-eta") || name.ends_with("-k")) ||
      name.rfind('-') < kStart.size())
    return std::nullopt;
  const auto& metal = interchange::metal_named(name.substr(kStart.size(), name.rfind('-') - kStart.size()));
  return name.ends_with("-k") ? metal.k : metal.eta;
}

}  // namespace

Transform color_space_named(const std::string& name) {
  const std::string plain = lower_case(name);
  if (plain == "srgb") return {};
  if (plain == "dci-p3") return {{1.2249, -0.0421, -0.0196}, {-0.2249, 1.0421, -0.0786}, {0, 0, 1.0983}};
  if (plain == "rec2020")
    return {{1.6605, -0.1246, -0.0182}, {-0.5876, 1.1329, -0.1006}, {-0.0728, -0.0083, 1.1187}};
  if (plain == "aces2065-1")
    return {{2.5216, -0.2765, -0.0154}, {-1.1341, 1.3727, -0.1530}, {-0.3876, -0.0962, 1.1684}};
  throw Error(fmt::format("the colour space {} is unknown", quote(name)));
}

void convert_colors(Parameters& parameters, const Transform& to_srgb) {
  for (Parameter& parameter : parameters.all()) {
    std::vector<double>& all = parameter.numbers;
    for (size_t i = 0; parameter.type == "rgb" && i + 2 < all.size(); i += 3) {
      const Vec3d rgb = max(to_srgb.vector({all[i], all[i + 1], all[i + 2]}), Vec3d{});
      std::tie(all[i], all[i + 1], all[i + 2]) = std::tie(rgb.x, rgb.y, rgb.z);
    }
  }
}

interchange::Spectrum Values::spectrum(const Parameter& parameter) const {
  if (parameter.type == "blackbody") return interchange::unit_blackbody(parameter.number({0, 1e9}));
  return parameter.place.naming([&] {
    return interchange::sampled_spectrum(
        parameter.words.empty() ? parameter.numbers
                                : interchange::numbers_in(importer_.read_text(parameter.word())));
  });
}

Color Values::color(const Parameters& owner, std::string_view name, Color fallback) const {
  const Parameter* found = owner.find(name);
  if (found == nullptr) return fallback;
  const std::optional<Color> plain = plain_color(*found);
  return plain ? *plain : interchange::reflectance_color(spectrum(*found));
}

Color Values::light(const Parameters& owner, std::string_view name, Color fallback) const {
  const Parameter* found = owner.find(name);
  if (found == nullptr) return fallback;
  const std::optional<Color> plain = plain_color(*found);
  return plain ? *plain : interchange::with_unit_luminance(interchange::light_color(spectrum(*found)));
}

void Values::read_index(const Parameters& owner, std::string_view name, MaterialValues& material) const {
  const Parameter* found = owner.find(name);
  if (found == nullptr) return;
  double index = 0, dispersion = 0;
  if (const NamedPair* glass = pair_named(kGlasses, *found)) {
    std::tie(index, dispersion) = std::pair(glass->first, 20 / glass->second);
  } else if (const std::optional<Color> plain = plain_color(*found)) {
    index = plain->y;
  } else {
    const interchange::Spectrum at = spectrum(*found);
    index = at(587.56);
    if (index > 1 && at(656.27) > 0) dispersion = 20 * (at(486.13) - at(656.27)) / (index - 1);
  }
  if (index == 0) index = 1;
  if (index < kRefractiveIndex.least || index > kRefractiveIndex.most)
    found->fail("must be an index from 0.01 to 100");
  material.ior = static_cast<float>(index);
  material.dispersion = static_cast<float>(std::clamp(dispersion, 0.0, 100.0));
}

void Values::define_texture(const std::string& name, bool is_color, Parameters parameters,
                            const Transform& to_world) {
  check_texture_type(parameters);
  if (!textures_.try_emplace({is_color, name}, TextureDefinition{std::move(parameters), to_world}).second)
    throw Error(fmt::format("the texture {} is defined twice", quote(name)));
}

Textured<Color> Values::texture_named(const std::string& name, bool is_color, const Place& place) {
  auto entry = textures_.find({is_color, name});
  if (entry == textures_.end()) entry = textures_.find({false, name});
  if (entry == textures_.end())
    place.fail(fmt::format("no {} texture is named {}", is_color ? "spectrum" : "float", quote(name)));
  TextureDefinition& own = entry->second;
  return own.get(depth_, [&] {
    Textured<Color> texture = make_texture(own.parameters, entry->first.first, own.to_world, *this);
    importer_.report_unread(own.parameters);
    return texture;
  });
}

Textured<Color> Values::color_texture(const Parameters& owner, std::string_view name, Color fallback) {
  const Parameter* found = owner.find(name);
  if (found != nullptr && found->type == "texture") return texture_named(found->word(), true, found->place);
  return {color(owner, name, fallback)};
}

Textured<float> Values::number_texture(const Parameters& owner, std::string_view name, float fallback) {
  const Parameter* found = owner.find(name);
  if (found != nullptr && found->type == "texture")
    return green_of(texture_named(found->word(), false, found->place));
  return {found != nullptr ? static_cast<float>(found->number()) : fallback};
}

TexturePtr Values::image(const Parameter& file, ImageTexture::Encoding encoding,
                         const TextureLayout& layout) {
  return std::make_shared<Texture>(ImageTexture{.layout = layout, .encoding = encoding}, TextureSlots(),
                                   importer_.image(file, encoding == ImageTexture::Encoding::kSrgb));
}

}  // namespace raywright::pbrt
