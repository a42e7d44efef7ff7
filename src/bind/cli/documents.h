// What is generated from the declared command line, besides its help.
#pragma once

#include "bind/cli/command_line.h"

namespace raywright {

enum class Document { kManPage, kBashCompletion, kZshCompletion };

std::string man_page(const Program& program);
std::string bash_completion(const Program& program);
std::string zsh_completion(const Program& program);

inline std::string generate(Document document, const Program& program) {
  if (document == Document::kManPage) return man_page(program);
  return document == Document::kBashCompletion ? bash_completion(program) : zsh_completion(program);
}

}  // namespace raywright
