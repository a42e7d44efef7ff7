#include "io/pbrt/tokenizer.h"

#include <fmt/core.h>

#include "base/words.h"

namespace raywright::pbrt {
namespace {

enum class CharKind : uint8_t { kPlain, kBlank, kMark };

/// Editors leave byte order marks, and web pages their own kinds of space.
constexpr std::array<CharKind, 256> kCharKinds = [] {
  std::array<CharKind, 256> kinds{};
  std::fill_n(kinds.begin(), ' ' + 1, CharKind::kBlank);
  for (const int c : {0xEF, 0xBB, 0xBF, 0xC2, 0xA0}) kinds[c] = CharKind::kBlank;
  for (const uint8_t c : {'"', '[', ']', '#'}) kinds[c] = CharKind::kMark;
  return kinds;
}();

bool is_blank(char c) {
  return kCharKinds[static_cast<uint8_t>(c)] == CharKind::kBlank;
}
bool ends_token(char c) {
  return kCharKinds[static_cast<uint8_t>(c)] != CharKind::kPlain;
}

std::string_view first_word_of(std::string_view& text) {
  const auto* start = std::ranges::find_if_not(text, is_blank);
  const auto* end = std::find_if(start, text.end(), is_blank);
  text = {end, text.end()};
  return {start, end};
}

[[noreturn, gnu::noinline]] void refuse_declaration(const Place& place, std::string_view found) {
  place.fail("expected a type and a name, as in \"float radius\", found " + quote(found));
}

}  // namespace

void refuse_version_3(const Place& place, const std::string& sign) {
  place.fail(sign +
             " shows that this file is for pbrt-v3, and only v4 is read; `pbrt --upgrade OLD.pbrt > "
             "NEW.pbrt` converts it");
}

char Tokenizer::peek() {
  const char *at = rest_.data(), *end = at + rest_.size();
  for (; at != end; ++at) {
    if (*at == ' ') continue;
    if (*at == '#') at = std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
    if (at == end || !is_blank(*at)) break;
    if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) ++place_.line;
  }
  rest_ = {at, end};
  return at == end ? '\0' : *at;
}

bool Tokenizer::take(char c) {
  if (peek() != c) return false;
  rest_.remove_prefix(1);
  return true;
}

std::string_view Tokenizer::bare_word() {
  if (peek() == 0) return {};
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends_token));
  if (word.empty()) fail_expecting("a directive");
  rest_.remove_prefix(word.size());
  return word;
}

std::string_view Tokenizer::raw_string() {
  if (!take('"')) fail_expecting("a string in quotes");
  size_t end = 0;
  for (; end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n'; ++end) {
    if (rest_[end] == '\\') ++end;
  }
  if (end >= rest_.size() || rest_[end] != '"') place_.fail("a string has no closing quote");
  return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
}

std::string Tokenizer::quoted() {
  std::string text(raw_string());
  // Any other backslash is likelier to part two folders than to be an escape.
  for (size_t i = 0; (i = text.find('\\', i)) != std::string::npos; ++i) {
    if (text[i + 1] == '\\' || text[i + 1] == '"') text.erase(i, 1);
  }
  return text;
}

double Tokenizer::number() {
  peek();
  double value = 0;
  std::string_view after = rest_;
  if (!interchange::take_number(after, value) || (!after.empty() && !ends_token(after.front())))
    fail_expecting("a number within 1e18");
  rest_ = after;
  return value;
}

void Tokenizer::read(std::span<double> numbers) {
  const bool has_brackets = take('[');
  for (double& value : numbers) value = number();
  if (has_brackets && !take(']')) fail_expecting("']'");
}

std::string Tokenizer::any_value() {
  const bool has_brackets = take('[');
  std::string value = is_at_string() ? quoted() : std::string(bare_word());
  if (has_brackets && !take(']')) fail_expecting("']'");
  return value;
}

void Tokenizer::read_value(Parameter& parameter) {
  const char first = peek();
  if (first == '"') {
    parameter.words.push_back(quoted());
  } else if ((first == 't' || first == 'f') && parameter.type == "bool") {
    parameter.words.emplace_back(bare_word());
  } else {
    parameter.numbers.push_back(number());
  }
}

[[gnu::flatten]] void Tokenizer::read_parameters(Parameters& parameters) {
  while (peek() == '"') {
    Parameter& parameter = parameters.add();
    parameter.place = place_;
    const std::string_view declaration = raw_string();
    std::string_view rest = declaration;
    parameter.type = first_word_of(rest);
    parameter.name = first_word_of(rest);
    if (parameter.name.empty() || !first_word_of(rest).empty()) refuse_declaration(place_, declaration);
    const bool is_list = take('[');
    for (bool has_more = true; has_more && !(is_list && take(']')); has_more = is_list) read_value(parameter);
    if (parameter.words.size() == 1 && parameter.words[0].empty() && parameter.name != "type")
      parameters.remove_last();
  }
  parameters.reverse();
}

[[gnu::noinline]] void Tokenizer::fail_expecting(std::string_view expected) {
  if (rest_.empty()) place_.fail(fmt::format("the file is truncated: it ends where {} should be", expected));
  place_.fail(fmt::format("expected {}, found {}", expected, quote(first_word_of(rest_))));
}

}  // namespace raywright::pbrt
