// Parallel loops. oneTBB runs them, but its headers are slow to compile, so they stay behind this one.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace raywright {

/// Calls `body(begin, end)` for each run of `chunk` indices in [0, count). The runs are the same whatever the
/// number of threads, so a result kept for each run and combined in order repeats exactly.
void parallel_chunks(size_t count, size_t chunk, const std::function<void(size_t, size_t)>& body);

/// Calls `body(i)` for each i in [0, count), `chunk` indices to a task.
template <typename Body>
void parallel_for(size_t count, size_t chunk, const Body& body) {
  parallel_chunks(count, chunk, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

/// The same for items whose costs may differ widely, and of which there may be a few or very many.
template <typename Body>
void parallel_for_uneven(size_t count, const Body& body) {
  constexpr size_t kEnoughTasks = 1024;
  parallel_for(count, 1 + count / kEnoughTasks, body);
}

/// Work that other threads take on while its owner goes on.
class TaskGroup {
 public:
  TaskGroup();
  /// Drops what has not begun, and waits for the rest.
  ~TaskGroup();

  /// The longest begin first, so that the rest fill in beside them. `length` is in any unit.
  void run(std::function<void()> task, size_t length);
  /// Throws what a task has thrown.
  void wait();

 private:
  struct Tasks;
  std::unique_ptr<Tasks> tasks_;
};

/// Runs `work` with its parallel loops on `threads` threads; 0 means one for each core, within any CPU quota.
void with_threads(int threads, const std::function<void()>& work);

/// Without this, the threads end whenever the last that gave them work does.
void keep_idle_threads();
/// For before a fork, whose child then starts threads of its own. It does nothing while any work has them.
void end_idle_threads();

/// Runs `work` inside a parallel loop. While it waits for loops of its own, the thread takes on no other run
/// of the outer one.
void in_isolation(const std::function<void()>& work);

/// How many threads the current parallel loops may use.
int thread_count();

/// The calling thread's number, below thread_count().
int thread_index();

}  // namespace raywright
