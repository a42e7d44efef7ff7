#include "base/words.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>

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
