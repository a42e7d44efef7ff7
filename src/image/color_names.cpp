#include "image/color_names.h"

#include <array>
#include <charconv>

#include "base/words.h"

namespace raywright {
namespace {

struct NamedColor {
  std::string_view name;
  uint32_t rgb;
};

/// White and black are exact, for backgrounds. The others are shades that filament comes in.
constexpr auto kNamedColors = std::to_array<NamedColor>({
    {"white", 0xffffff},
    {"black", 0x000000},
    {"grey", 0x808080},
    {"gray", 0x808080},
    {"silver", 0xc0c0c0},
    {"red", 0xd02b28},
    {"orange", 0xf06a1e},
    {"yellow", 0xf2c118},
    {"green", 0x2f9e4a},
    {"teal", 0x14919b},
    {"blue", 0x2260cc},
    {"purple", 0x7b45b8},
    {"pink", 0xef7fae},
    {"brown", 0x7a4f32},
});

}  // namespace

std::vector<std::string> color_names() {
  return names_in(kNamedColors);
}

std::optional<Color> parse_color(std::string_view text) {
  for (const auto& [name, rgb] : kNamedColors) {
    if (equals_ignoring_case(text, name)) return hex_color(rgb);
  }
  std::string digits(text.substr(text.starts_with('#') ? 1 : 0));
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  uint32_t rgb = 0;
  const char* end = digits.data() + digits.size();
  if (digits.size() != 6 || std::from_chars(digits.data(), end, rgb, 16).ptr != end) return std::nullopt;
  return hex_color(rgb);
}

}  // namespace raywright
