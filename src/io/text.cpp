#include "io/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>

#include "base/error.h"
#include "io/bytes.h"

namespace raywright {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kMinusSign = "\xE2\x88\x92";

bool is_space_or_control(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

}  // namespace

size_t count_line_breaks(std::string_view text) {
  // The compiler turns a loop of a fixed length, with no branches, into vector instructions.
  constexpr size_t kBlock = 128;
  const auto ends_line = [](char c, char next) {
    return static_cast<uint8_t>(static_cast<int>(c == '\n') |
                                (static_cast<int>(c == '\r') & static_cast<int>(next != '\n')));
  };
  size_t count = 0;
  for (; text.size() > kBlock; text.remove_prefix(kBlock)) {
    uint8_t in_block = 0;
    for (size_t i = 0; i < kBlock; ++i) in_block += ends_line(text[i], text[i + 1]);
    count += in_block;
  }
  for (size_t i = 0; i < text.size(); ++i)
    count += ends_line(text[i], i + 1 < text.size() ? text[i + 1] : ' ');
  return count;
}

void convert_to_utf8(std::string& bytes, const std::string& file) {
  if (!is_utf16(bytes)) return;
  const std::endian order = bytes[0] == '\xFF' ? std::endian::little : std::endian::big;
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < units.size(); ++i) units[i] = number_at<char16_t>(&bytes[2 * i], order);
  try {
    bytes =
        std::filesystem::path(units).string();  // the standard library's one converter that is not deprecated
  } catch (const std::filesystem::filesystem_error&) {
    throw Error(file, "the UTF-16 text is damaged");
  }
}

size_t TextScanner::blank_size() const {
  const std::string_view rest = unread();
  if (rest.empty() || is_line_break(rest[0])) return 0;
  if (is_space_or_control(rest[0])) return 1;
  if (rest[0] == '\\') {
    const size_t next = rest.find_first_not_of(" \t", 1);
    if (next == std::string_view::npos || !is_line_break(rest[next])) return 0;
    return next + (rest.substr(next, 2) == "\r\n" ? 2 : 1);
  }
  // Joining files leaves a mark in the middle, and copying from a web page leaves its spaces.
  for (const std::string_view blank : {kByteOrderMark, kNoBreakSpace}) {
    if (rest.starts_with(blank)) return blank.size();
  }
  return 0;
}

void TextScanner::skip_blanks() {
  while (const size_t size = blank_size()) at_ += size;
}

void TextScanner::skip_statement() {
  while (!at_statement_end()) word();
  skip_line();
}

std::string_view TextScanner::rest_of_line() {
  at_line_end();
  const char* start = at_;
  skip_line();
  std::string_view rest(start, at_);
  while (!rest.empty() && is_space_or_control(rest.back())) rest.remove_suffix(1);
  const bool quoted = rest.size() >= 2 && rest.front() == '"' && rest.find('"', 1) == rest.size() - 1;
  return quoted ? rest.substr(1, rest.size() - 2) : rest;
}

bool TextScanner::take_number(double& value) {
  if (at_line_end()) return false;
  const auto [next, error] = fast_float::from_chars(at_, end_, value);
  if (error != std::errc() || (next != end_ && !is_space_or_control(*next)))
    return take_unusual_number(value);
  at_ = next;
  return true;
}

/// Reads +1, 1,5 (a decimal comma), 1D3 (Fortran), 1.#INF (old Microsoft C) and "1," (an item of a list).
bool TextScanner::take_unusual_number(double& value) {
  const char* start = at_;
  std::string_view written = word();
  if (const size_t mark = written.find('#'); mark != std::string_view::npos) {
    if (written.substr(0, mark).ends_with("1.") || written.substr(0, mark).ends_with("1,")) {
      value = std::numeric_limits<double>::quiet_NaN();
      return true;
    }
    written = written.substr(0, mark);
    at_ = start + mark;
  }
  if (written.starts_with('+')) written.remove_prefix(1);
  if (written.ends_with(',')) written.remove_suffix(1);
  std::string usual(written);
  if (usual.starts_with(kMinusSign)) usual.replace(0, kMinusSign.size(), 1, '-');
  for (char& c : usual) {
    if (c == ',') c = '.';
    if (to_lower(c) == 'd') c = 'e';
  }
  const char* last = usual.data() + usual.size();
  const auto [next, error] = fast_float::from_chars(usual.data(), last, value);
  if (error != std::errc::invalid_argument && next == last) return true;
  at_ = start;
  return false;
}

double TextScanner::number() {
  double value = 0;
  if (take_number(value)) return value;
  fail_expecting("a number");
}

std::optional<double> TextScanner::try_number() {
  double value = 0;
  return take_number(value) ? std::optional(value) : std::nullopt;
}

/// Scripts that save an array of indices often write 1.0 or 1.000e+00.
int64_t TextScanner::integer_written_as_real(const char* start) {
  double value = 0;
  const auto [next, error] = fast_float::from_chars(start, end_, value);
  const bool is_whole = error == std::errc() && std::abs(value) < 0x1p53 && value == std::floor(value);
  at_ = is_whole ? next : start;
  if (!is_whole) fail_expecting("a whole number");
  return static_cast<int64_t>(value);
}

int64_t TextScanner::integer() {
  constexpr ptrdiff_t kMostDigits = 18;
  const char* start = at_;
  const bool negative = take('-');
  if (!negative) take('+');
  const char* digit = at_;
  uint64_t value = 0;
  for (; digit != end_ && is_digit(*digit); ++digit) value = 10 * value + static_cast<uint64_t>(*digit - '0');
  if (digit == at_ || digit - at_ > kMostDigits) {
    at_ = start;
    fail_expecting("a whole number");
  }
  at_ = digit;
  if (digit != end_ && *digit == '.') return integer_written_as_real(start);
  return negative ? -static_cast<int64_t>(value) : static_cast<int64_t>(value);
}

std::string TextScanner::place() {
  if (counted_offset_ > offset()) {
    counted_offset_ = 0;
    counted_breaks_ = 0;
  }
  counted_breaks_ += count_line_breaks(text_.substr(counted_offset_, offset() - counted_offset_));
  counted_offset_ = offset();
  return fmt::format("{}:{}", file_, first_line_ + counted_breaks_);
}

void TextScanner::fail(const std::string& cause) {
  throw Error(place(), cause);
}

void TextScanner::fail_expecting(std::string_view expected) {
  const std::string_view found = word();
  if (at_ == end_) fail(fmt::format("the file is truncated: it ends where {} should be", expected));
  fail(fmt::format("expected {}, found {}", expected, found.empty() ? "the end of the line" : quote(found)));
}

}  // namespace raywright
