#include "bind/cli/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <optional>

#include "base/words.h"
#include "bind/cli/command_line.h"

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

[[noreturn]] void refuse(std::string_view expected, std::string_view text) {
  throw UsageError(fmt::format("expected {}, not {}", expected, quote(text)));
}

template <typename Number, typename... Base>
std::optional<Number> read_whole(std::string_view text, Base... base) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Literal parse_number(const std::string& text) {
  const auto value = read_whole<double>(text);
  if (!value) refuse("a number", text);
  return {*value};
}

/// `separators` are those that may stand between them.
Literal parse_numbers(const std::string& text, size_t count, std::string_view separators,
                      std::string_view expected) {
  Literal::List numbers;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    const auto value = read_whole<double>(std::string_view(text).substr(start, end - start));
    if (!value) refuse(expected, text);
    numbers.emplace_back().data = *value;
    start = end + 1;
  }
  if (numbers.size() != count) refuse(expected, text);
  return {std::move(numbers)};
}

/// A name, or sRGB as "#rrggbb" or "#rgb", with or without the sign.
Color parse_color(const std::string& text) {
  for (const auto& [name, rgb] : kNamedColors) {
    if (equals_ignoring_case(text, name)) return hex_color(rgb);
  }
  std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  const auto rgb = read_whole<uint32_t>(digits, 16);
  if (digits.size() != 6 || !rgb)
    refuse(fmt::format("a colour such as '#e8641b', or one of {}", fmt::join(color_names(), ", ")), text);
  return hex_color(*rgb);
}

Literal parse_as(std::string_view type, const std::string& text) {
  if (type == "number" || type == "integer") return parse_number(text);
  if (type == "Vector") return parse_numbers(text, 3, ",", "3 numbers with commas between them");
  if (type == "Angles") return parse_numbers(text, 2, ",", "2 numbers with commas between them");
  if (type == "Size") return parse_numbers(text, 2, "xX", "a width and a height, as in 1280x720");
  if (type == "Range")
    return parse_numbers(text.find(':') == std::string::npos ? text + ':' + text : text, 2, ":",
                         "A:B, or one number");
  if (type != "Color") return {text};
  const Color color = parse_color(text);
  return Literal::numbers({color.x, color.y, color.z});
}

}  // namespace

Literal parse_value(const Parameter& option, const std::string& text) {
  if (option.type == "boolean") return {option.fallback != "true"};
  if (std::ranges::any_of(option.words,
                          [&](const std::string& word) { return equals_ignoring_case(word, text); }))
    return {text};
  if (!option.type.ends_with("[]")) return parse_as(option.type, text);
  return {Literal::List{parse_as(option.type.substr(0, option.type.size() - 2), text)}};
}

std::vector<std::string> color_names() {
  return names_in(kNamedColors);
}

}  // namespace raywright
