#include "io/step/strings.h"

#include <charconv>
#include <filesystem>

namespace raywright::step {
namespace {

/// Takes so many hexadecimal digits from the text, if it starts with them.
bool take_code(std::string_view& text, size_t digits, uint32_t& code) {
  if (text.size() < digits ||
      std::from_chars(text.data(), text.data() + digits, code, 16).ptr != text.data() + digits)
    return false;
  text.remove_prefix(digits);
  return true;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// Takes one escape, and gives its characters in UTF-16.
std::u16string take_escape(std::string_view& text) {
  std::string_view rest = text;
  std::u16string units;
  uint32_t code = 0;
  if (take(rest, "\\S\\") && !rest.empty()) {
    units += static_cast<char16_t>(128 + (rest[0] & 127));
    rest.remove_prefix(rest.starts_with("''") ? 2 : 1);
  } else if (take(rest, "\\X\\") && take_code(rest, 2, code)) {
    units += static_cast<char16_t>(code);
  } else if (take(rest, "\\X2\\") || take(rest, "\\X4\\")) {
    while (take_code(rest, text[2] == '2' ? 4 : 8, code)) {
      if (code > 0xffff) units += static_cast<char16_t>(0xd7c0 + (code >> 10));
      units += static_cast<char16_t>(code > 0xffff ? 0xdc00 + (code & 0x3ff) : code);
    }
    take(rest, "\\X0\\");
  }
  if (!units.empty()) text = rest;
  return units;
}

}  // namespace

std::string decode_string(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    if (const std::u16string units = take_escape(text); !units.empty()) {
      try {
        result += std::filesystem::path(units).string();
      } catch (const std::filesystem::filesystem_error&) {
        result += "\uFFFD";
      }
    } else {
      result += text[0];
      text.remove_prefix(text.starts_with("''") || text.starts_with("\\\\") ? 2 : 1);
    }
  }
  result.erase(result.find_last_not_of(' ') + 1);
  return result.erase(0, result.find_first_not_of(' '));
}

}  // namespace raywright::step
