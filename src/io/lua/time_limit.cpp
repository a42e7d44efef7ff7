#include "io/lua/time_limit.h"

#include <algorithm>
#include <thread>

#include "base/give_up.h"

namespace raywright {

bool TimeLimit::run(double seconds, std::function<void()> work) {
  using std::chrono::steady_clock;
  constexpr std::chrono::seconds kTimeToReturn{1};
  constexpr std::chrono::milliseconds kBetweenLooks{100};
  constexpr double kLongest = 1e8;  // more would overflow the clock

  std::unique_lock lock(mutex_);
  up_ = done_ = false;
  deadline_ = steady_clock::now() + std::chrono::duration_cast<steady_clock::duration>(
                                        std::chrono::duration<double>(std::min(seconds, kLongest)));
  std::thread worker([this, work = std::move(work)] {
    work();
    const std::lock_guard finishing(mutex_);
    done_ = true;
    changed_.notify_one();
  });
  const std::function<bool()> is_unwanted = give_up_test();
  do {
    changed_.wait_until(lock, std::min(deadline_, steady_clock::now() + kBetweenLooks),
                        [&] { return done_; });
    changed_.wait(lock, [&] { return !paused_; });
  } while (!done_ && steady_clock::now() < deadline_ && !is_unwanted());
  up_ = !done_;

  if (!changed_.wait_for(lock, kTimeToReturn, [&] { return done_; })) {
    changed_.wait(lock, [&] { return !paused_; });
    worker.detach();
    return false;
  }
  worker.join();
  return true;
}

TimeLimit::Pause::Pause(TimeLimit& limit) : limit_(limit) {
  const std::lock_guard lock(limit_.mutex_);
  limit_.paused_ = true;
}

TimeLimit::Pause::~Pause() {
  const std::lock_guard lock(limit_.mutex_);
  limit_.paused_ = false;
  limit_.deadline_ += std::chrono::steady_clock::now() - start_;
  limit_.changed_.notify_one();
}

}  // namespace raywright
