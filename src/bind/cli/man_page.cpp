#include <fmt/format.h>

#include <algorithm>

#include "bind/cli/documents.h"

namespace raywright {
namespace {

constexpr std::string_view kClosingSections = R"(.SH EXIT STATUS
0 when done, 1 for bad input or a failure, 2 for wrong usage, 130 after Ctrl\-C and 143 after
.BR kill (1).
Results go to standard output, and all else to standard error.
.SH FILES
These are under the folder of the installation, such as
.IR /usr .
.TP
.I share/doc/raywright
The manual: model formats, Lua scenes, animation and the library; and examples to try.
.TP
.I share/raywright/lua
Annotations of the scene API, for the Lua language server.
.SH SEE ALSO
.BR ffmpeg (1),
which encodes videos, and
.BR mpirun (1),
which shares out the work.
)";

/// Text that roff prints as it stands, and that can be pasted into a shell.
std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string man_examples(const std::string& examples) {
  std::string text = ".PP\n.EX\n";
  for (const std::string& line : split(examples, '\n')) text += roff_text(line) + '\n';
  return text + ".EE\n";
}

std::string man_entry(const Option& option) {
  std::string head;
  for (const std::string& name : option.spellings())
    head += fmt::format("{}\\f{}{}\\fR", head.empty() ? "" : ", ", option.is_positional() ? 'I' : 'B',
                        roff_text(name));
  if (!option.is_positional() && !option.value.empty()) head += " \\fI" + roff_text(option.value) + "\\fR";
  return fmt::format(".TP\n{}\n{}.\n", head, roff_text(option.help));
}

/// The options that stand under one title in the same commands.
struct ManSection {
  std::string title, commands, entries;
};

/// Commands share most of their options, so each is listed once.
std::vector<ManSection> option_sections(const Program& program) {
  std::vector<ManSection> singles;
  for (const Subcommand& command : program.subcommands) {
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) {
        if (option.is_positional()) continue;
        const std::string entry = man_entry(option);
        const auto known = std::ranges::find(singles, entry, &ManSection::entries);
        if (known == singles.end()) {
          singles.push_back({group.title, command.name, entry});
        } else {
          known->commands += ", " + command.name;
        }
      }
    }
  }
  std::vector<ManSection> sections;
  for (const ManSection& single : singles) {
    const auto same = std::ranges::find_if(sections, [&](const ManSection& section) {
      return section.title == single.title && section.commands == single.commands;
    });
    if (same == sections.end()) {
      sections.push_back(single);
    } else {
      same->entries += single.entries;
    }
  }
  return sections;
}

}  // namespace

std::string man_page(const Program& program) {
  std::string synopsis;
  std::string commands;
  for (const Subcommand& command : program.subcommands) {
    std::string usage = fmt::format("\\fB{} {}\\fR [\\fIOPTIONS\\fR]", program.name, command.name);
    commands += fmt::format(".SS {}\n{}.\n", command.name, roff_text(command.help));
    for (const OptionGroup& group : command.groups) {
      for (const Option& option : group.options) {
        if (!option.is_positional()) continue;
        usage += " \\fI" + option.names + "\\fR";
        commands += man_entry(option);
      }
    }
    synopsis += (synopsis.empty() ? "" : ".br\n") + usage + '\n';
    commands += man_examples(command.examples);
  }
  std::string options;
  for (const auto& [title, users, entries] : option_sections(program))
    options += fmt::format(".SS {} ({})\n{}", roff_text(title), users, entries);
  return fmt::format(R"(.TH RAYWRIGHT 1 "" "{0} {1}" "User Commands"
.nh
.ad l
.SH NAME
{0} \- ray trace 3D models and Lua scenes into pictures and videos
.SH SYNOPSIS
{2}.SH DESCRIPTION
{3}
.SH COMMANDS
{4}.SH OPTIONS
.TP
\fB\-h\fR, \fB\-\-help\fR
List the commands, or the options of one.
.TP
\fB\-\-version\fR
In place of a command, print the version.
{5}{6})",
                     program.name, program.version, synopsis, roff_text(program.help), commands, options,
                     kClosingSections);
}

}  // namespace raywright
