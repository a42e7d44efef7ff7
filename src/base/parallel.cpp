#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace raywright {

void parallel_chunks(size_t count, size_t chunk, const std::function<void(size_t, size_t)>& body) {
  tbb::parallel_for(
      size_t{0}, count, chunk, [&](size_t begin) { body(begin, std::min(begin + chunk, count)); },
      tbb::simple_partitioner());
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) {
    work();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

void in_isolation(const std::function<void()>& work) {
  tbb::this_task_arena::isolate(work);
}

int thread_count() {
  return tbb::this_task_arena::max_concurrency();
}

int thread_index() {
  return std::max(tbb::this_task_arena::current_thread_index(), 0);
}

}  // namespace raywright
