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

}  // namespace

double parse_number(const std::string& text, double least, double most) {
  const auto value = read_whole<double>(text);
  if (!value || !(*value >= least && *value <= most))
    refuse(fmt::format("a number from {} to {}", least, most), text);
  return *value;
}

int64_t parse_integer(const std::string& text, int64_t least, int64_t most) {
  const auto value = read_whole<int64_t>(text);
  if (!value || *value < least || *value > most)
    refuse(fmt::format("a whole number from {} to {}", least, most), text);
  return *value;
}

std::vector<double> parse_numbers(const std::string& text, size_t count) {
  const std::string expected = fmt::format("{} numbers with commas between them", count);
  std::vector<double> numbers;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    const auto value = read_whole<double>(std::string_view(text).substr(start, end - start));
    if (!value || !std::isfinite(*value)) refuse(expected, text);
    numbers.push_back(*value);
    start = end + 1;
  }
  if (numbers.size() != count) refuse(expected, text);
  return numbers;
}

Vec3d parse_vector(const std::string& text) {
  const std::vector<double> numbers = parse_numbers(text, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

Vec3d parse_axis(const std::string& text) {
  Vec3d axis;
  if (text.find(',') != std::string::npos) {
    axis = parse_vector(text);
  } else {
    const bool negative = text.starts_with('-');
    axis[static_cast<int>(parse_choice(text.substr(negative ? 1 : 0), {"x", "y", "z"}))] = negative ? -1 : 1;
  }
  if (!is_finite(normalize(axis))) throw UsageError("an axis needs some length");
  return axis;
}

FrameRange parse_frame_range(const std::string& text) {
  const size_t colon = text.find(':');
  const auto first = static_cast<int>(parse_integer(text.substr(0, colon), 0, kMaxFrames));
  if (colon == std::string::npos) return {first, first};
  return {first, static_cast<int>(parse_integer(text.substr(colon + 1), first, INT32_MAX))};
}

Size parse_size(const std::string& text) {
  const size_t cross = std::min(text.find_first_of("xX"), text.size());
  const auto width = read_whole<int64_t>(text.substr(0, cross));
  const auto height = read_whole<int64_t>(text.substr(std::min(cross + 1, text.size())));
  if (!width || !height || *width < 1 || *height < 1) refuse("a width and a height, as in 1280x720", text);
  return {static_cast<int>(std::min<int64_t>(*width, INT32_MAX)),
          static_cast<int>(std::min<int64_t>(*height, INT32_MAX))};
}

std::vector<std::string> color_names() {
  return names_in(kNamedColors);
}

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

size_t parse_choice(const std::string& text, const std::vector<std::string>& names) {
  const auto found =
      std::ranges::find_if(names, [&](const std::string& name) { return equals_ignoring_case(text, name); });
  if (found == names.end()) refuse(fmt::format("one of {}", fmt::join(names, ", ")), text);
  return static_cast<size_t>(found - names.begin());
}

}  // namespace raywright
