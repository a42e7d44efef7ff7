// Names and other short pieces of text.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raywright {

/// Only ASCII letters have a case here.
constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string lower_case(std::string_view text);

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

/// Where `part` first occurs in `text`, or npos.
size_t find_ignoring_case(std::string_view text, std::string_view part);

/// In the pattern, * stands for any text and ? for one character. Case does not count.
bool matches_pattern(std::string_view text, std::string_view pattern);

/// Nothing unless all of the text is one, after any spaces and plus signs.
std::optional<double> parse_number_in(std::string_view text);

/// The pieces between separators.
std::vector<std::string> split(const std::string& text, char separator);

/// With a space for each control character, so that it is safe to show on a terminal.
std::string printable(std::string_view text);

/// A piece of a file, fit for a message: in quotes, short and free of control characters.
std::string quote(std::string_view text);

/// A percent sign that starts no escape stands for itself.
std::string percent_decoded(std::string_view text);

/// The `name` of each entry.
template <typename Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

}  // namespace raywright
