#include "bind/viewer/choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace raywright {
namespace {

bool is_utf8(std::string_view text) {
  const nlohmann::json string(text);
  using Handling = nlohmann::json::error_handler_t;
  return string.dump(-1, ' ', false, Handling::ignore) == string.dump(-1, ' ', false, Handling::replace);
}

bool is_control(unsigned char c) {
  return c < ' ' || c == 0x7f;
}

bool needs_no_quotes(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("_-+=.,:/@").find(c) != std::string_view::npos;
}

/// `..` stays, as it may follow a link.
std::string from_anywhere(const std::filesystem::path& path) {
  std::filesystem::path whole;
  for (const std::filesystem::path& step : absolute(path)) {
    if (step != ".") whole /= step;
  }
  return whole.string();
}

}  // namespace

std::string value_of(const Choices& choices, std::string_view option) {
  const auto last = std::ranges::find(choices.rbegin(), choices.rend(), option, &Choice::option);
  return last != choices.rend() ? last->value.value_or("") : "";
}

void set_choice(Choices& choices, const std::string& option, const std::string& value) {
  const auto is_earlier = [&](const Choice& choice) { return choice.option == option; };
  const auto place = std::ranges::find_if(choices, is_earlier) - choices.begin();
  std::erase_if(choices, is_earlier);
  if (!value.empty()) choices.insert(choices.begin() + place, {option, value});
}

std::vector<std::string> words_of(const Choices& choices) {
  std::vector<std::string> words;
  for (const auto& [option, value] : choices) {
    if (value && value->starts_with('-')) {
      words.push_back(option + "=" + *value);
      continue;
    }
    words.push_back(option);
    if (value) words.push_back(*value);
  }
  return words;
}

std::string shell_word(std::string_view text) {
  // To zsh, a leading = names a program.
  if (!text.empty() && text.front() != '=' && std::ranges::all_of(text, needs_no_quotes))
    return std::string(text);
  // Such bytes would not come through a page and a clipboard.
  const bool escapes = std::ranges::any_of(text, is_control) || !is_utf8(text);
  std::string word = escapes ? "$'" : "'";
  for (const char c : text) {
    if (escapes && !needs_no_quotes(c) && c != ' ') {
      word += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
  }
  return word + "'";
}

std::string render_command(const std::filesystem::path& input, Choices choices) {
  for (Choice& choice : choices) {
    const bool is_path = choice.option == "--environment" || choice.option == "--allow-read";
    if (is_path && !choice.value->empty()) choice.value = from_anywhere(*choice.value);
  }
  std::string line = "raywright render " + shell_word(from_anywhere(input));
  for (const std::string& word : words_of(choices)) line += " " + shell_word(word);
  return line;
}

}  // namespace raywright
