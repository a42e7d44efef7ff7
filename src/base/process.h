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

/// Starts it likewise, but with no terminal, and leaves it to run and to outlive this program. False if it
/// cannot be started.
bool launch(std::vector<std::string> command);

/// This program once more, with a socket to it for its standard input. It is killed when this object goes.
class ChildProcess {
 public:
  /// `command[0]` is only the name that it goes by.
  explicit ChildProcess(std::vector<std::string> command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int socket() const { return socket_; }

 private:
  int process_ = 0, socket_ = -1;
};

}  // namespace raywright
