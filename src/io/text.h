// Words and numbers from the text of a model, as any editor, system or locale saves it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/words.h"

namespace raywright {

/// Counts LF, CR LF and CR.
size_t count_line_breaks(std::string_view text);

inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Turns text that is marked as UTF-16, as PowerShell and Notepad write it, into UTF-8.
void convert_to_utf8(std::string& bytes, const std::string& file);

/// A cursor in a text. Lines end in LF, CR LF or CR, and a backslash at the end continues one.
class TextScanner {
 public:
  /// The text must outlive the scanner. Errors name `file`, in which the text starts on `first_line`.
  TextScanner(std::string_view text, std::string file, size_t first_line = 1)
      : text_(text),
        file_(std::move(file)),
        first_line_(first_line),
        at_(text.data()),
        end_(text.data() + text.size()) {}

  /// Whether the line has no more words.
  bool at_line_end() {
    const char* next = at_;  // a local stays in a register
    while (next != end_ && *next == ' ') ++next;
    at_ = next;
    if (at_ != end_ && !is_plain(*at_) && *at_ != '\n') skip_blanks();
    return at_ == end_ || is_line_break(*at_);
  }

  /// Whether the line has no more words before a `#` comment.
  bool at_statement_end() { return at_line_end() || *at_ == '#'; }

  /// Moves to the next word, on this line or a later one. False if there is none.
  bool find_word() {
    while (at_line_end()) {
      if (at_ == end_) return false;
      ++at_;
    }
    return true;
  }

  /// The next word of this line; empty if there is none.
  std::string_view word() {
    at_line_end();
    const char* start = at_;
    for (;; ++at_) {
      at_ = std::find_if_not(at_, end_, [](char c) { return is_plain(c); });
      if (at_word_end()) break;
    }
    return {start, at_};
  }

  /// Takes the word right at the cursor if it is `keyword` in any case. That must be lower-case letters.
  [[gnu::always_inline]] bool take_keyword(std::string_view keyword) {
    if (unread().size() < keyword.size()) return false;
#pragma GCC unroll 16
    for (size_t i = 0; i < keyword.size(); ++i) {
      if ((at_[i] | ('a' ^ 'A')) != keyword[i]) return false;
    }
    at_ += keyword.size();
    if (at_word_end()) return true;
    at_ -= keyword.size();
    return false;
  }

  /// The next word of this line or a later one; empty at the end of the text.
  std::string_view next_word() {
    find_word();
    return word();
  }

  /// What is left of the line, without the blanks or quotes around it.
  std::string_view rest_of_line();

  /// Moves to the end of the line. A backslash does not continue it, since a comment may end in a path.
  void skip_line() {
    at_ = std::find_if(at_, end_, [](char c) { return is_line_break(c); });
  }

  /// Moves to the end of the line, and of those that continue it.
  void skip_statement();

  /// Takes the next word of this line if it is a number, which may be infinite or NaN.
  std::optional<double> try_number();
  /// The same, but anything else is an error.
  double number();

  /// As number(), but quicker where the word is mostly a few digits.
  double usually_whole_number() {
    constexpr size_t kMostDigits = 9;
    const char* last = at_ + std::min(unread().size(), kMostDigits);
    const char* next = at_;
    uint32_t value = 0;
    for (; next != last && is_digit(*next); ++next) value = 10 * value + static_cast<uint32_t>(*next - '0');
    if (next == at_ || next == end_ || (*next != ' ' && !is_line_break(*next))) return number();
    at_ = next;
    return value;
  }

  bool at_integer() const { return at_ != end_ && (is_digit(*at_) || *at_ == '-' || *at_ == '+'); }
  /// Takes the whole number that stands right at the cursor, whatever follows it.
  int64_t integer();

  /// Takes `c` if it stands right at the cursor.
  bool take(char c) {
    const bool found = at_ != end_ && *at_ == c;
    if (found) ++at_;
    return found;
  }

  size_t offset() const { return static_cast<size_t>(at_ - text_.data()); }
  void move_to(size_t offset) { at_ = text_.data() + offset; }
  std::string_view unread() const { return {at_, end_}; }

  /// "file:line" for the cursor. Lines are counted only here, onwards from the last call.
  [[gnu::noinline]] std::string place();
  [[noreturn, gnu::noinline]] void fail(const std::string& cause);
  /// Fails on the next word, or says that the file is truncated if it ends there.
  [[noreturn, gnu::noinline]] void fail_expecting(std::string_view expected);

 private:
  static bool is_line_break(char c) { return c == '\n' || c == '\r'; }
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }
  /// Whether the character is certainly part of a word.
  static bool is_plain(char c) { return c > ' ' && c <= '~' && c != '\\'; }

  bool at_word_end() const { return at_ == end_ || *at_ == ' ' || is_line_break(*at_) || blank_size() > 0; }
  /// The length of the blank at the cursor, or 0.
  size_t blank_size() const;
  [[gnu::noinline]] void skip_blanks();
  bool take_number(double& value);
  bool take_unusual_number(double& value);
  [[gnu::noinline]] int64_t integer_written_as_real(const char* start);

  std::string_view text_;
  std::string file_;
  size_t first_line_;
  const char* at_;
  const char* end_;
  size_t counted_offset_ = 0;
  size_t counted_breaks_ = 0;
};

}  // namespace raywright
