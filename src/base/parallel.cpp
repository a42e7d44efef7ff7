#include "base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/cpu_quota.h"
#include "base/give_up.h"

namespace raywright {
namespace {

struct GivenUp {};

tbb::task_scheduler_handle kept_threads;

/// Of the work that this thread is doing a part of. Null if that cannot be given up.
thread_local const std::function<bool()>* current_unwanted = nullptr;

class PartOfWork {
 public:
  explicit PartOfWork(const std::function<bool()>* unwanted)
      : outer_(std::exchange(current_unwanted, unwanted)) {}
  PartOfWork(const PartOfWork&) = delete;
  PartOfWork& operator=(const PartOfWork&) = delete;
  ~PartOfWork() { current_unwanted = outer_; }

 private:
  const std::function<bool()>* outer_;
};

}  // namespace

void parallel_chunks(size_t count, size_t chunk, const std::function<void(size_t, size_t)>& body) {
  const std::function<bool()>* const unwanted = current_unwanted;
  const auto run = [&](size_t begin) {
    const PartOfWork part(unwanted);
    stop_if_given_up();
    body(begin, std::min(begin + chunk, count));
  };
  tbb::parallel_for(size_t{0}, count, chunk, run, tbb::simple_partitioner());
  // When an outer loop has thrown, oneTBB ends this one early and says nothing.
  stop_if_given_up();
}

struct TaskGroup::Tasks : tbb::task_group {
  std::mutex mutex;
  std::multimap<size_t, std::function<void()>, std::greater<>> waiting;
};

TaskGroup::TaskGroup() : tasks_(std::make_unique<Tasks>()) {}

TaskGroup::~TaskGroup() {
  tasks_->cancel();
  try {
    tasks_->wait();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the owner is failing for a reason of its own.
  }
}

void TaskGroup::run(std::function<void()> task, size_t length) {
  {
    const std::lock_guard lock(tasks_->mutex);
    tasks_->waiting.emplace(length, std::move(task));
  }
  tasks_->run([&tasks = *tasks_] {
    std::unique_lock lock(tasks.mutex);
    const auto longest = tasks.waiting.extract(tasks.waiting.begin());
    lock.unlock();
    longest.mapped()();
  });
}

void TaskGroup::wait() {
  tasks_->wait();
}

bool unless_given_up(const std::function<bool()>& unwanted, const std::function<void()>& work) {
  const PartOfWork whole(&unwanted);
  try {
    work();
    return true;
  } catch (const GivenUp&) {
    return false;
  }
}

void stop_if_given_up() {
  if (current_unwanted != nullptr && (*current_unwanted)()) throw GivenUp{};
}

std::function<bool()> give_up_test() {
  return [unwanted = current_unwanted] { return unwanted != nullptr && (*unwanted)(); };
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) {
    // More threads than that would only take turns at being stopped, and each keep memory of its own.
    static const std::optional<int> kQuota = cpu_quota();
    return kQuota && *kQuota < thread_count() ? tbb::task_arena(*kQuota).execute(work) : work();
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

void keep_idle_threads() {
  if (!kept_threads) kept_threads = tbb::task_scheduler_handle(tbb::attach{});
}

void end_idle_threads() {
  // A thread that has just finished its work holds on to them until it is quite gone.
  constexpr int kTries = 20;
  for (int i = 0; i < kTries; ++i) {
    const bool have_ended = tbb::finalize(kept_threads, std::nothrow);
    keep_idle_threads();
    if (have_ended) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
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
