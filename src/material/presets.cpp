#include "material/presets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/error.h"
#include "base/words.h"
#include "image/color_names.h"

namespace raywright {
namespace {

struct Preset {
  enum class Kind : uint8_t { kDiffuse, kPbr, kGlass };

  std::string_view name;
  Kind kind;
  uint32_t color;
  float roughness = 0;
  float metallic = 0;
  /// How often light would scatter in crossing the model.
  float cloudiness = 0;
};

using enum Preset::Kind;

constexpr std::array kPresets{
    Preset{"plastic", kPbr, 0x5590cc, 0.33F},
    Preset{"matte", kPbr, 0x8d959e, 0.7F},
    Preset{"clay", kDiffuse, 0xc4896a},
    Preset{"ceramic", kPbr, 0xe2ded6, 0.08F},
    Preset{"steel", kPbr, 0xc3c6ca, 0.27F, 1},
    Preset{"chrome", kPbr, 0xd2d4d6, 0.04F, 1},
    Preset{"gold", kPbr, 0xf3d48b, 0.22F, 1},
    Preset{"copper", kPbr, 0xf7bd9e, 0.25F, 1},
    Preset{"glass", kGlass, 0xe4f3f0},
    Preset{"frosted", kGlass, 0xe4f3f0, 0.35F},
    Preset{"resin", kGlass, 0x58c7a8, 0.18F, 0, 14},
    Preset{"wax", kGlass, 0xf2dfae, 0.42F, 0, 55},
};

/// Light that has crossed this share of a glass model has the colour asked for.
constexpr double kGlassTintDepth = 0.2;

}  // namespace

std::vector<std::string> preset_names() {
  return names_in(kPresets);
}

Look parse_look(const std::string& text) {
  Look look;
  const std::vector<std::string> names = preset_names();
  for (std::string word : split(lower_case(text), ',')) {
    std::erase(word, ' ');
    const std::optional<Color> color = parse_color(word);
    if (!color && std::ranges::count(names, word) == 0) {
      throw Error(fmt::format("{} is no material and no colour; try {}; {}; or such as '#e8641b'",
                              quote(word), fmt::join(names, ", "), fmt::join(color_names(), ", ")));
    }
    if (color ? look.color.has_value() : look.material.has_value())
      throw Error(fmt::format("{} names two {}", quote(text), color ? "colours" : "materials"));
    if (color) {
      look.color = color;
    } else {
      look.material = word;
    }
  }
  if (!look.is_set()) throw Error("expected a material, a colour or both, as in 'matte,#e8641b'");
  return look;
}

Material preset_material(const Look& look, double model_size) {
  const std::string name = look.material.value_or(std::string(kDefaultPreset));
  const auto* preset = std::ranges::find(kPresets, name, &Preset::name);
  if (preset == kPresets.end()) {
    throw Error(fmt::format("there is no material '{}'; try {}", name, fmt::join(preset_names(), ", ")));
  }
  Material material{{.color = look.color.value_or(hex_color(preset->color))}, name};
  Color& own = material.color.value;
  if (preset->kind == kPbr)
    material.bsdf = Pbr{.base = {.roughness = preset->roughness, .metallic = preset->metallic}};
  if (preset->kind == kGlass) {
    material.bsdf = Glass{preset->roughness};
    for (int channel = 0; channel < 3; ++channel) {
      const double kept = std::clamp(own[channel], 1.0F / 1024, 1.0F);
      const double extinction = preset->cloudiness / model_size;
      // The inverse of the colour of a thick, cloudy solid (van de Hulst 1980).
      const double root =
          (1.139 + 1.17 * kept - std::sqrt(square(1.139 + 1.17 * kept) - 0.556 * (1 - kept))) / 0.278;
      const double absorbed =
          extinction > 0 ? extinction * square(root) : -std::log(kept) / (kGlassTintDepth * model_size);
      material.interior.absorption[channel] = static_cast<float>(absorbed);
      material.interior.scattering[channel] = static_cast<float>(extinction * (1 - square(root)));
    }
    own = Color::all(1);
  }
  material.is_pigment = preset->kind != kGlass;
  return material;
}

}  // namespace raywright
