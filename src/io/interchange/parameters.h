// The named values of one thing in a pbrt or Mitsuba file.
#pragma once

#include <fast_float/fast_float.h>

#include <span>
#include <string>
#include <vector>

#include "base/declaration.h"
#include "base/error.h"
#include "math/vector.h"

namespace raywright::interchange {

/// It names its file and line already.
class PlacedError : public Error {
 public:
  using Error::Error;
};

struct Place {
  const std::string* file = nullptr;
  size_t line = 1;

  std::string text() const { return *file + ":" + std::to_string(line); }
  [[noreturn]] void fail(const std::string& cause) const { throw PlacedError(text(), cause); }

  /// Runs `work`, whose errors may know only their cause.
  template <typename Work>
  auto naming(const Work& work) const {
    try {
      return work();
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      fail(error.what());
    }
  }
};

struct Parameter {
  std::string type, name;
  Place place;
  /// All are finite.
  std::vector<double> numbers{};
  std::vector<std::string> words{};
  /// For a nested plugin, its place among the file's.
  size_t plugin = SIZE_MAX;
  mutable bool is_read = false;

  /// Each throws unless that is what it holds.
  std::span<const double> exactly(size_t count) const;
  std::span<const double> groups_of(size_t count) const;
  double number(const NumberRange& range = kAnyNumber) const;
  const std::string& word() const;
  /// "'radius' FAULT"
  [[noreturn]] void fail(std::string_view fault) const;
};

/// Asking for a name marks it as read.
class Parameters {
 public:
  /// "shape" and "sphere", say.
  std::string family, type;
  Place place;

  /// Its memory is used again after `clear`.
  Parameter& add();
  void remove_last() { --count_; }
  /// The first of a name is the one that is found.
  void reverse() { std::reverse(items_.begin(), items_.begin() + static_cast<ptrdiff_t>(count_)); }
  void clear() {
    count_ = 0;
    asked_.clear();
  }
  std::span<const Parameter> all() const { return std::span(items_).first(count_); }
  std::span<Parameter> all() { return std::span(items_).first(count_); }

  /// Null if it is missing. The name must last.
  const Parameter* find(std::string_view name) const;
  const Parameter& need(std::string_view name) const;
  /// For those that make no difference to our picture.
  void ignore(std::initializer_list<std::string_view> names) const;
  void ignore_all() const;

  double number(std::string_view name, double fallback, const NumberRange& range = kAnyNumber) const;
  float real(std::string_view name, double fallback, const NumberRange& range = kAnyNumber) const {
    return static_cast<float>(number(name, fallback, range));
  }
  int integer(std::string_view name, int fallback, int least, int most) const;
  bool flag(std::string_view name, bool fallback) const;
  std::string word(std::string_view name, std::string_view fallback = {}) const;
  /// Where it stands among the words, of which the first is the default.
  size_t choice(std::string_view name, std::initializer_list<std::string_view> words) const;
  Vec3d vector(std::string_view name, Vec3d fallback = {}) const;
  /// Empty if it is missing.
  std::span<const double> list(std::string_view name, size_t group = 1) const;

  /// "the shape 'sphere'"
  std::string title() const;
  /// "; did you mean ...?", among the names that were asked for.
  std::string suggestion_for(std::string_view name) const;
  [[noreturn]] void refuse_type(std::span<const std::string> known) const;

 private:
  std::vector<Parameter> items_;
  size_t count_ = 0;
  mutable std::vector<std::string_view> asked_;
};

/// The entry of a table whose `name` is the type. Throws if there is none.
template <typename Table>
const auto& entry_for(const Parameters& parameters, const Table& table) {
  for (const auto& entry : table) {
    if (entry.name == parameters.type) return entry;
  }
  std::vector<std::string> known;
  known.reserve(std::size(table));
  for (const auto& entry : table) known.emplace_back(entry.name);
  parameters.refuse_type(known);
}

/// Takes the number at the start of the text, if there is a finite one within kMaxCoordinate.
inline bool take_number(std::string_view& text, double& value) {
  const char* end = text.data() + text.size();
  const auto [next, fault] =
      fast_float::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (fault != std::errc() || !(std::abs(value) <= kMaxCoordinate)) return false;
  text = {next, end};
  return true;
}

/// All the numbers of a text, between blanks, commas or colons. From a # on, a line is a comment.
std::vector<double> numbers_in(std::string_view text);

}  // namespace raywright::interchange
