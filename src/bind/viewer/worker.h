// The half of the viewer that reads the input and renders it. It is a process of its own, and each reading of
// the input gets a new one, so a scene that never ends or that takes all memory costs no more than that
// process.
#pragma once

#include "bind/viewer/choices.h"
#include "job/request.h"

namespace raywright {

struct WorkerJob {
  /// Orders come in over it, and reports go out.
  int socket;
  std::filesystem::path input;
  ChoiceReader read_choices;
  /// Takes the lines that a Lua scene prints.
  std::function<void(const std::string&)> print;
  /// Must end the process. It is called, on another thread, once the viewer has gone.
  std::function<void()> dismissed;
};

/// Answers each order with a preview at once, and then with better pictures until the next comes. After a
/// failure it only waits to be dismissed.
void run_worker(const WorkerJob& job);

}  // namespace raywright
