// Writes the parts of the docs that come from the schema: the tables of the reference, and the Lua
// annotations.
//
//     raywright-reference DOCS [--check]
//
// Each part stands between two comments that name it, as "generated: shapes" and "end: shapes".
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>
#include <regex>

#include "base/file.h"
#include "job/options.h"
#include "scene/builder/constructor.h"

namespace raywright {
namespace {

/// By name.
using Parts = std::map<std::string, std::string>;

/// The parameters of each section, from the first constructor that has it.
std::map<std::string_view, std::vector<Parameter>> sections() {
  std::map<std::string_view, std::vector<Parameter>> all;
  for (const Constructor& constructor : all_constructors()) {
    std::map<std::string_view, std::vector<Parameter>> own;
    for (const Parameter& parameter : constructor.parameters) {
      if (!parameter.section.empty()) own[parameter.section].push_back(parameter);
    }
    all.merge(own);
  }
  return all;
}

std::string range_of(const Parameter& parameter) {
  if (!parameter.range || parameter.range->least == kAnyNumber.least || parameter.range->most == UINT32_MAX)
    return "";
  const auto [least, most, phrase] = *parameter.range;
  if (most == kMaxCoordinate) return least > 0 ? "over 0" : "from 0";
  return phrase.empty() ? fmt::format("{} to {}", least, most) : std::string(phrase);
}

std::string quoted_words(const Parameter& parameter, std::string_view between) {
  return parameter.words.empty()
             ? ""
             : fmt::format("\"{}\"", fmt::join(parameter.words, fmt::format("\"{}\"", between)));
}

// Markdown.

std::string table_entry(const Parameter& parameter) {
  const bool is_item = parameter.position != 0;
  std::string name = parameter.name + (parameter.fallback.empty() ? "" : " = " + parameter.fallback);
  name = is_item ? "*" + name + "*" : "`" + name + "`";
  if (parameter.is_required) name = "**" + name + "**";
  if (parameter.type.ends_with("|Texture")) name += "†";
  const std::string values = parameter.words.empty() ? range_of(parameter) : quoted_words(parameter, ", ");
  return values.empty() ? name : fmt::format("{} ({})", name, values);
}

/// Keys that need no words share a line.
std::string key_cell(const Constructor& constructor) {
  std::string cell;
  std::string_view separator;
  for (const Parameter& parameter : constructor.parameters) {
    if (!parameter.section.empty()) continue;
    const bool has_help = !parameter.help.empty();
    cell += (has_help && !cell.empty() ? "<br>" : std::string(separator)) + table_entry(parameter);
    if (has_help) cell += ": " + parameter.help;
    separator = has_help ? "<br>" : ", ";
  }
  return cell;
}

void add_constructor_tables(const std::filesystem::path& docs, Parts& parts) {
  for (const Constructor& constructor : all_constructors()) {
    const auto [name, help] = constructor.heading;
    std::string& table = parts[std::string(constructor.family)];
    if (table.empty()) table = "| Constructor | Makes | Takes |\n|---|---|---|\n";
    const std::string picture = fmt::format("images/{}.webp", name);
    const bool is_shape = constructor.result_type == "Item" && exists(docs / picture);
    table += fmt::format(
        "| `rw.{}` | {} | {} |\n", name,
        is_shape ? fmt::format("![]({}){}{}", picture, help.empty() ? "" : "<br>", help) : std::string(help),
        key_cell(constructor));
  }
  for (const auto& [title, parameters] : sections()) {
    std::string& table = parts[std::string(title)] = "| Key | Meaning |\n|---|---|\n";
    for (const Parameter& parameter : parameters)
      table += fmt::format("| {} | {} |\n", table_entry(parameter), parameter.help);
  }
}

std::string option_tables() {
  std::string tables;
  for (const OptionSection& section : all_option_sections()) {
    Schema schema;
    Request defaults;
    section.declare(schema, defaults);
    tables += fmt::format("\n## {}\n\n| Option | Effect | Range |\n|---|---|---|\n", section.title);
    for (const Parameter& option : schema.parameters()) {
      const std::string value = std::regex_replace(placeholder_of(option), std::regex(R"(\|)"), R"(\|)");
      tables += fmt::format("| `{}{}{}` | {} | {} |\n", spelling_of(option), value.empty() ? "" : " ", value,
                            help_of(option), option.type == "Color" ? "" : range_of(option));
    }
  }
  return tables;
}

// LuaLS.

std::string lua_field(const Parameter& parameter) {
  std::string type = std::regex_replace(std::string(parameter.type), std::regex(R"(\b[A-Z])"), "rw.$&");
  if (!parameter.words.empty()) type += (type.empty() ? "" : "|") + quoted_words(parameter, "|");
  std::string field =
      parameter.position == Key::kAllItems ? "[integer] " + type
      : parameter.position > 0
          ? fmt::format("[{}] {}{}", parameter.position, type, parameter.is_required ? "" : "?")
          : fmt::format("{}{} {}", parameter.name, parameter.is_required ? "" : "?", type);
  if (!parameter.help.empty()) field += " " + parameter.help + ".";
  if (!parameter.fallback.empty()) field += " By default, " + parameter.fallback + ".";
  return "---@field " + field + "\n";
}

std::string class_name(std::string_view constructor) {
  std::string name = "rw.";
  for (size_t i = 0; i < constructor.size(); ++i) {
    const bool starts_word = i == 0 || constructor[i - 1] == '_';
    if (constructor[i] != '_')
      name += starts_word ? static_cast<char>(std::toupper(constructor[i])) : constructor[i];
  }
  return name + "Keys";
}

std::string lua_annotations() {
  std::string text;
  for (const ObjectKind& kind : kObjectKinds) text += fmt::format("---@class rw.{}\n", kind.type);
  for (const auto& [title, parameters] : sections()) {
    text += fmt::format("\n---@class rw.{}\n", title);
    for (const Parameter& parameter : parameters) text += lua_field(parameter);
  }
  for (const Constructor& constructor : all_constructors()) {
    const auto [name, help] = constructor.heading;
    const std::string_view section = constructor.parameters.back().section;
    text += fmt::format("\n---@class {}{}{}\n", class_name(name), section.empty() ? "" : ": rw.", section);
    for (const Parameter& parameter : constructor.parameters)
      text += parameter.section.empty() ? lua_field(parameter) : "";
    text += "\n";
    if (!help.empty())
      text += "---" + std::regex_replace(std::string(help), std::regex(R"(\[(.*)\]\(.*\))"), "$1") + ".\n";
    text += fmt::format("---@param keys {}\n---@return rw.{}\nfunction rw.{}(keys) end\n", class_name(name),
                        constructor.result_type, name);
  }
  return text;
}

/// Takes the parts that the text has a place for out of `parts`.
std::string with_parts(std::string text, Parts& parts) {
  std::erase_if(parts, [&](const auto& part) {
    const size_t mark = text.find("-- generated: " + part.first);
    if (mark == std::string::npos) return false;
    const size_t start = text.find('\n', mark) + 1, end_mark = text.find("-- end: " + part.first, start);
    if (end_mark == std::string::npos) throw Error("the part '" + part.first + "' has no end");
    text.replace(start, text.rfind('\n', end_mark) + 1 - start, "\n" + part.second + "\n");
    return true;
  });
  return text;
}

void update(const std::filesystem::path& docs, bool only_checks) {
  Parts parts{{"annotations", lua_annotations()}, {"options", option_tables().substr(1)}};
  add_constructor_tables(docs, parts);
  for (const char* name : {"scenes.md", "animation.md", "options.md", "rw.d.lua"}) {
    const std::string before = read_file(docs / name), after = with_parts(before, parts);
    if (after == before) continue;
    if (only_checks) throw Error(std::string(name) + " is out of date; run ./dev reference");
    write_file(docs / name, after);
  }
  if (!parts.empty()) throw Error("no doc has a place for the part '" + parts.begin()->first + "'");
}

}  // namespace
}  // namespace raywright

int main(int argc, char** argv) try {
  if (argc < 2) throw raywright::Error("usage: raywright-reference DOCS [--check]");
  raywright::update(argv[1], argc > 2);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
