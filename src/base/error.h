// How the library reports trouble. It never prints and never exits.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>

namespace raywright {

/// Bad input or a failure. The message reads "file:line: cause", as far as the place is known.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : std::runtime_error(cause) {}
  Error(const std::string& file, const std::string& cause) : Error(file + ": " + cause) {}
  Error(const std::string& file, size_t line, const std::string& cause)
      : Error(file + ":" + std::to_string(line), cause) {}
};

/// Runs `work`, whose errors know their cause but perhaps not their file.
template <typename Work>
auto naming_file(const std::string& file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(file + ":")) throw;
    throw Error(file, error.what());
  }
}

/// Receives what the user should know but need not stop for, worded like an Error's message.
using WarningSink = std::function<void(const std::string& message)>;

inline std::string has_no_effect(std::string_view option, std::string_view reason) {
  return std::string(option).append(" has no effect: ").append(reason);
}

}  // namespace raywright
