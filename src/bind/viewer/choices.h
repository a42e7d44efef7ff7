// A view is a list of the options of `render`. The viewer reads them just as that command does, which is why
// the command that it hands out makes the same picture.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace raywright {

struct Request;

struct Choice {
  /// With its dashes; or the whole path of another input, for --combine.
  std::string option;
  /// A flag has none.
  std::optional<std::string> value;

  bool operator==(const Choice&) const = default;
};

using Choices = std::vector<Choice>;

/// Throws if a value is wrong.
using ChoiceReader = std::function<Request(const Choices&)>;

/// The last that was given; empty if none was.
std::string value_of(const Choices& choices, std::string_view option);

/// In place of any earlier ones. An empty value only removes those.
void set_choice(Choices& choices, const std::string& option, const std::string& value);

/// The arguments that give these choices to the program.
std::vector<std::string> words_of(const Choices& choices);

/// As one word that a shell takes as it is. A word with control characters, or that is not UTF-8, needs a
/// shell that knows $'...'.
std::string shell_word(std::string_view text);

/// A line for a shell, with paths that hold in any folder.
std::string render_command(const std::filesystem::path& input, Choices choices);

}  // namespace raywright
