#include "base/words.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <sstream>

namespace raywright {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

size_t find_ignoring_case(std::string_view text, std::string_view part) {
  const auto found = std::ranges::search(text, part, {}, to_lower, to_lower);
  return found.empty() ? std::string_view::npos : static_cast<size_t>(found.begin() - text.begin());
}

bool matches_pattern(std::string_view text, std::string_view pattern) {
  const auto after_character = [&](size_t at) {
    const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
    return std::ranges::find_if_not(text.substr(at + 1), continues) - text.begin();
  };
  // Only the latest * ever needs to take more.
  size_t at = 0, next = 0, after_star = 0, taken = 0;
  while (at < text.size()) {
    const char wanted = next < pattern.size() ? pattern[next] : '\0';
    if (wanted == '*') {
      after_star = ++next;
      taken = at;
    } else if (next < pattern.size() && (wanted == '?' || to_lower(wanted) == to_lower(text[at]))) {
      at = wanted == '?' ? after_character(at) : at + 1;
      ++next;
    } else if (after_star > 0) {
      at = taken = after_character(taken);
      next = after_star;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

std::optional<double> parse_number_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c <= ' '; }, ' ');
  return shown;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 200;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

}  // namespace raywright
