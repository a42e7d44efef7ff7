#include "bind/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/spelling.h"

namespace raywright {
namespace {

void declare(const Option& option, const std::string& group, CLI::App& parser) {
  if (option.value.empty()) {
    parser
        .add_flag_callback(
            option.names, [&] { option.take({}); }, option.help)
        ->group(group)
        ->disable_flag_override();
    return;
  }
  const auto take = [&](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.take(value);
    } catch (const UsageError& error) {
      throw UsageError(option.spellings().back() + ": " + error.what());
    }
    if (option.accumulates || option.is_positional()) return true;
    const auto other =
        std::ranges::find_if(values, [&](const std::string& value) { return value != values.front(); });
    if (other == values.end()) return true;
    throw UsageError(option.spellings().back() + " takes one value, but is given " + quote(values.front()) +
                     " and " + quote(*other) + option.advice);
  };
  CLI::Option* declared =
      parser.add_option(option.names.substr(0, option.names.find('.')), take, option.help)->group(group);
  if (option.repeats()) declared->expected(1, -1)->allow_extra_args();
  if (option.is_positional()) {
    declared->required();
  } else {
    declared->type_name(option.value)->take_all();
  }
}

[[noreturn]] void refuse_word(const std::string& word, const Program& program, const Subcommand* chosen) {
  std::vector<std::string> known;
  if (chosen == nullptr) {
    for (const Subcommand& subcommand : program.subcommands) known.push_back(subcommand.name);
    const std::string hint = CLI::ExistingFile(word).empty()
                                 ? "; did you mean '" + program.name + " render " + word + "'?"
                                 : suggest(word, known);
    throw UsageError("there is no command '" + word + "'" + hint);
  }
  if (!word.starts_with('-')) throw UsageError("'" + word + "' is one argument too many");
  for (const OptionGroup& group : chosen->groups) {
    for (const Option& option : group.options) known.push_back(option.spellings().back());
  }
  throw UsageError(chosen->name + " has no option " + word + suggest(word.substr(0, word.find('=')), known));
}

}  // namespace

std::vector<std::string> Option::spellings() const {
  return split(names.substr(0, names.find('.')), ',');
}

const Subcommand* parse_command_line(const Program& program, int argc, const char* const* argv) {
  CLI::App parser(program.help, program.name);
  parser.allow_extras()->require_subcommand(0, 1);
  parser.get_formatter()->column_width(33);
  parser.set_version_flag("--version", program.name + " " + program.version, "Print the version and exit");
  for (const Subcommand& subcommand : program.subcommands) {
    CLI::App* own = parser.add_subcommand(subcommand.name, subcommand.help)->footer(subcommand.examples);
    for (const OptionGroup& group : subcommand.groups) {
      for (const Option& option : group.options) declare(option, group.title, *own);
    }
  }
  parser.footer(program.examples);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  const Subcommand* chosen = nullptr;
  for (const Subcommand& subcommand : program.subcommands) {
    if (parser.got_subcommand(subcommand.name)) chosen = &subcommand;
  }
  if (parser.remaining_size(true) > 0) {
    std::vector<std::string> extras = parser.remaining(true);
    std::erase(extras, "--");
    refuse_word(extras.front(), program, chosen);
  }
  if (chosen == nullptr)
    throw UsageError("a command is needed, as in '" + program.name + " render part.stl'");
  return chosen;
}

}  // namespace raywright
