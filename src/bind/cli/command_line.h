// A command line declared as data, and its parser.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/words.h"

namespace raywright {

/// The command line is wrong, as opposed to the files that it names.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a shell offers for a value, besides what Option::value implies.
struct Offers {
  std::vector<std::string> words{};
  /// If there are any, only such files are offered. In lower case, without their dots.
  std::vector<std::string> extensions{};
};

struct Option {
  /// "-o,--output", or a bare word for a positional argument, which is required. One that ends in "..." may
  /// repeat.
  std::string names;
  /// What its value looks like. Empty for a flag. Shells complete FILE, FOLDER and the words of "a|b|N".
  std::string value;
  std::string help;
  /// Called each time that the option is given. Throws UsageError with what it expected.
  std::function<void(const std::string& value)> take;
  Offers offers{};
  /// Whether each value counts if it is given several times. If not, they must be the same.
  bool accumulates = false;
  /// What to add to the error if they are not.
  std::string advice{};

  bool is_positional() const { return !names.starts_with('-'); }
  bool repeats() const { return names.ends_with("..."); }
  /// "-o" and "--output". The last is the one to call it by.
  std::vector<std::string> spellings() const;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

struct Subcommand {
  std::string name;
  std::string help;
  std::vector<OptionGroup> groups;
  std::string examples;
  std::function<void()> run;
};

struct Program {
  std::string name, version, help, examples;
  std::vector<Subcommand> subcommands;
};

/// Hands each option its value and returns the chosen subcommand; null if help or the version was printed.
const Subcommand* parse_command_line(const Program& program, int argc, const char* const* argv);

}  // namespace raywright
