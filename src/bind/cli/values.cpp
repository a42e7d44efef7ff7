#include "bind/cli/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "base/words.h"
#include "bind/cli/command_line.h"
#include "image/color_names.h"

namespace raywright {
namespace {

[[noreturn]] void refuse(std::string_view expected, std::string_view text) {
  throw UsageError(fmt::format("expected {}, not {}", expected, quote(text)));
}

Literal parse_number(const std::string& text) {
  const auto value = parse_number_in(text);
  if (!value) refuse("a number", text);
  return {*value};
}

/// `separators` are those that may stand between them.
Literal parse_numbers(const std::string& text, size_t count, std::string_view separators,
                      std::string_view expected) {
  Literal::List numbers;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    const auto value = parse_number_in(std::string_view(text).substr(start, end - start));
    if (!value) refuse(expected, text);
    numbers.emplace_back().data = *value;
    start = end + 1;
  }
  if (numbers.size() != count) refuse(expected, text);
  return {std::move(numbers)};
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
  const std::optional<Color> color = parse_color(text);
  if (!color)
    refuse(fmt::format("a colour such as '#e8641b', or one of {}", fmt::join(color_names(), ", ")), text);
  return Literal::numbers({color->x, color->y, color->z});
}

}  // namespace

Literal parse_value(const Parameter& option, const std::string& text) {
  if (option.type == "boolean") return {option.fallback != "true"};
  if (option.type.ends_with("[]"))
    return {Literal::List{parse_as(option.type.substr(0, option.type.size() - 2), text)}};
  const auto is_given = [&](const std::string& word) { return equals_ignoring_case(word, text); };
  return std::ranges::any_of(option.words, is_given) ? Literal{text} : parse_as(option.type, text);
}

}  // namespace raywright
