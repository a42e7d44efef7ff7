// The words, numbers and parameter lists of a pbrt file.
#pragma once

#include "io/interchange/parameters.h"

namespace raywright::pbrt {

using interchange::Parameter;
using interchange::Parameters;
using interchange::Place;

/// Says that the file is of pbrt's version 3, and how to upgrade it. `sign` is what shows that.
[[noreturn]] void refuse_version_3(const Place& place, const std::string& sign);

/// As interchange::entry_for, but it knows the types that only version 3 has.
template <typename Table>
const auto& entry_for(const Parameters& parameters, const Table& table,
                      std::span<const std::string_view> old_types) {
  if (std::ranges::count(old_types, parameters.type) > 0)
    refuse_version_3(parameters.place, parameters.title());
  return interchange::entry_for(parameters, table);
}

class Tokenizer {
 public:
  /// The text must outlive this.
  Tokenizer(std::string_view text, Place first_line) : rest_(text), place_(first_line) {}

  /// Of what was last taken.
  const Place& place() const { return place_; }

  /// One without quotes. Empty at the end of the text.
  std::string_view bare_word();
  std::string quoted();
  bool is_at_string() { return peek() == '"'; }
  /// A string or a bare word, with or without brackets around it.
  std::string any_value();
  /// With or without brackets around them.
  void read(std::span<double> numbers);
  /// Adds all that follow, but for empty names of files and presets. Of two with one name, the later counts.
  void read_parameters(Parameters& parameters);

 private:
  /// Past blanks and comments; 0 at the end.
  char peek();
  bool take(char c);
  std::string_view raw_string();
  double number();
  void read_value(Parameter& parameter);
  [[noreturn]] void fail_expecting(std::string_view expected);

  std::string_view rest_;
  Place place_;
};

}  // namespace raywright::pbrt
