// Sharing numbered tasks among processes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace raywright {

struct Tasks {
  size_t count;
  /// Does one in this process.
  std::function<void(size_t task)> do_here;
  /// Words one for another process, and takes its answer. These two run on a thread of their own.
  std::function<std::string(size_t task)> ask;
  std::function<void(size_t task, std::string_view answer)> hear;
  /// Once this is true, no more are begun. Both threads call it.
  std::function<bool()> enough = [] { return false; };
};

/// The processes that the first one has at its command. This base class has only that one.
class ProcessGroup {
 public:
  ProcessGroup() = default;
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  virtual ~ProcessGroup() = default;

  virtual int size() const { return 1; }

  /// Hands each task to a process that is free, and returns when all that were begun are done.
  virtual void share(const Tasks& tasks) {
    for (size_t task = 0; task < tasks.count && !tasks.enough(); ++task) tasks.do_here(task);
  }
};

}  // namespace raywright
