// Running another program.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace raywright {

struct ProcessResult {
  bool succeeded;
  /// Its standard output and error.
  std::string output;
};

/// Starts `command[0]` from the PATH, with no shell, in `folder`, and waits for it. Nothing if there is no
/// such program.
std::optional<ProcessResult> run_process(std::vector<std::string> command,
                                         const std::filesystem::path& folder = ".");

}  // namespace raywright
