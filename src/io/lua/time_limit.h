// A limit on the time that some work takes, which holds even if the work never looks at the clock.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace raywright {

class TimeLimit {
 public:
  /// Runs `work` on a thread of its own, and waits. The work must not throw, and should return once the time
  /// is up. If it does not, it is left running and the answer is false, so it must own all that it uses, this
  /// object included. The time is also up once the caller's work is given up.
  bool run(double seconds, std::function<void()> work);

  bool is_up() const { return up_; }

  /// Stops the clock for as long as it lives.
  class Pause {
   public:
    explicit Pause(TimeLimit& limit);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    TimeLimit& limit_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::chrono::steady_clock::time_point deadline_;
  bool paused_ = false, done_ = false;
  std::atomic<bool> up_ = false;
};

}  // namespace raywright
