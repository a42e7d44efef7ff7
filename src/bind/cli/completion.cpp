// Completion scripts for bash and zsh.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bind/cli/documents.h"

namespace raywright {
namespace {

bool takes_file(const Option& option) {
  return option.value.starts_with("FILE");
}

bool takes_folder(const Option& option) {
  return option.value == "FOLDER";
}

std::vector<std::string> words_for(const Option& option) {
  std::vector<std::string> words = option.offers.words;
  for (const std::string& word : split(option.value, '|')) {
    // Capitals stand for something else.
    if (std::ranges::none_of(word, [](char c) { return c >= 'A' && c <= 'Z'; })) words.push_back(word);
  }
  return words;
}

std::vector<Option> options_of(const Subcommand& command) {
  std::vector<Option> options{{"-h,--help", "", "List the options", {}}};
  for (const OptionGroup& group : command.groups)
    options.insert(options.end(), group.options.begin(), group.options.end());
  return options;
}

/// What the function `offer` of the script below is told.
std::string bash_offer(const Option& option) {
  if (takes_folder(option)) return "folders";
  if (!takes_file(option)) return fmt::format("words {}", fmt::join(words_for(option), " "));
  if (option.offers.extensions.empty()) return "files .";
  return fmt::format("files '\\.({})$'", fmt::join(option.offers.extensions, "|"));
}

/// It needs nothing of the package bash-completion.
constexpr std::string_view kBashScript = R"sh(# Completion of {name} for bash, from `{name} generate bash`.

# For a command, sets `options`, and what to offer for each positional argument and each option's value.
_{name}_describe() {{
  case $1 in
{commands}  esac
}}

_{name}_offer() {{
  local found
  while IFS= read -r found; do
    if [[ $1 == words || -d ${{found/#\~\//$HOME/}} || ${{found,,}} =~ $2 ]]; then COMPREPLY+=("$found"); fi
  done < <(
    case $1 in
      words) compgen -W "${{*:2}}" -- "$current" ;;
      files) compgen -f -- "$current" ;;
      folders) compgen -d -- "$current" ;;
    esac
  )
  [[ $1 == words ]] || compopt -o filenames
}}

_{name}() {{
  local current=$2 options='' positionals=() place=0 pending='' word i
  local -A values=()
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _{name}_offer words {names} --help --version
    return
  fi
  _{name}_describe "${{COMP_WORDS[1]}}"
  for ((i = 2; i < COMP_CWORD; i++)); do
    word=${{COMP_WORDS[i]}}
    # Bash makes three words of --size=64x64, and of 0:9.
    if [[ $word == = ]]; then
      continue
    elif [[ $word == : ]]; then
      ((++i))
    elif [[ -n $pending ]]; then
      pending=
    elif [[ $word == -* ]]; then
      pending=${{values[$word]-}}
    else
      ((++place))
    fi
  done
  if [[ -n $pending ]]; then
    eval "_{name}_offer $pending"
  elif [[ $current != -* && -n ${{positionals[place]-${{values[...]-}}}} ]]; then
    eval "_{name}_offer ${{positionals[place]-${{values[...]}}}}"
  else
    _{name}_offer words "$options"
  fi
}}

complete -F _{name} {name}
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef {name}
# Completion of {name} for zsh, from `{name} generate zsh`.

_{name}() {{
  local context state state_descr line
  local -A opt_args
  local -a subcommands=(
{names}  )
  _arguments '(- *)'{{-h,--help}}'[List the commands]' '(- *)--version[Print the version]' \
    '1: :->command' '*:: :->arguments' && return
  if [[ $state == command ]]; then
    _describe command subcommands
    return
  fi
  case $words[1] in
{commands}  esac
}}

if [[ $funcstack[1] == _{name} ]]; then _{name} "$@"; else compdef _{name} {name}; fi
)sh";

/// For a place between single quotes, in a description that `_arguments` reads.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\[]:").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return escaped;
}

std::string zsh_action(const Option& option) {
  if (takes_folder(option)) return "_files -/";
  if (takes_file(option) && option.offers.extensions.empty()) return "_files";
  if (takes_file(option))
    return fmt::format("_files -g \"(#i)*.({})(-.)\"", fmt::join(option.offers.extensions, "|"));
  const std::vector<std::string> words = words_for(option);
  return words.empty() ? " " : fmt::format("({})", fmt::join(words, " "));
}

std::string zsh_specifications(const Option& option) {
  constexpr std::string_view kNextLine = " \\\n        ";
  const std::string value = fmt::format(":{}:{}", zsh_text(option.value), zsh_action(option));
  if (option.is_positional()) return fmt::format("{}'{}{}'", kNextLine, option.repeats() ? "*" : "", value);
  std::string text;
  for (const std::string& name : option.spellings()) {
    const std::string help = zsh_text(option.help);
    text += option.value.empty() ? fmt::format("{}'{}[{}]'", kNextLine, name, help)
                                 : fmt::format("{}'*{}{}[{}]{}'", kNextLine, name,
                                               name.starts_with("--") ? '=' : '+', help, value);
  }
  return text;
}

}  // namespace

std::string bash_completion(const Program& program) {
  std::string names;
  std::string commands;
  for (const Subcommand& command : program.subcommands) {
    names += (names.empty() ? "" : " ") + command.name;
    std::string spellings;
    std::string offers;
    for (const Option& option : options_of(command)) {
      const std::string offer = bash_offer(option);
      if (option.is_positional()) {
        offers += option.repeats() ? fmt::format("      values[...]=\"{}\"\n", offer)
                                   : fmt::format("      positionals+=(\"{}\")\n", offer);
        continue;
      }
      spellings += (spellings.empty() ? "" : " ") + option.spellings().back();
      for (const std::string& name : option.spellings()) {
        if (!option.value.empty()) offers += fmt::format("      values[{}]=\"{}\"\n", name, offer);
      }
    }
    commands += fmt::format("    {})\n      options='{}'\n{}      ;;\n", command.name, spellings, offers);
  }
  return fmt::format(kBashScript, fmt::arg("name", program.name), fmt::arg("names", names),
                     fmt::arg("commands", commands));
}

std::string zsh_completion(const Program& program) {
  std::string names;
  std::string commands;
  for (const Subcommand& command : program.subcommands) {
    names += fmt::format("    '{}:{}'\n", command.name, zsh_text(command.help));
    commands += fmt::format("    {})\n      _arguments -S", command.name);
    for (const Option& option : options_of(command)) commands += zsh_specifications(option);
    commands += "\n      ;;\n";
  }
  return fmt::format(kZshScript, fmt::arg("name", program.name), fmt::arg("names", names),
                     fmt::arg("commands", commands));
}

}  // namespace raywright
