#include "job/resources.h"

#include <mutex>

#include "base/parallel.h"

namespace raywright {

void with_resources(const Request& request, int threads, const std::function<void()>& work) {
  // The device has one queue of work, which is the whole process's.
  static std::recursive_mutex device_mutex;
  std::unique_lock lock(device_mutex, std::defer_lock);
  if (request.device != nullptr) lock.lock();
  // What each thread works with is not to be shared with another run of a caller's parallel loop.
  with_threads(threads, [&] { in_isolation(work); });
}

}  // namespace raywright
