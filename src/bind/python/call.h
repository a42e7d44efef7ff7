// One long call. It runs on a thread of its own, while the caller's shows its progress and heeds Ctrl-C.
#pragma once

#include <atomic>
#include <mutex>

#include "bind/python/text.h"
#include "job/request.h"
#include "render/integrator.h"

namespace raywright::python {

/// Warnings, and lines that a script prints, until Python takes them. Any thread may add to it.
class Inbox : public std::enable_shared_from_this<Inbox> {
 public:
  struct Message {
    bool is_warning;
    std::string text;
  };

  /// With its messages led here.
  LoadOptions receiving(LoadOptions options);
  std::vector<Message> take();

 private:
  std::mutex mutex_;
  std::vector<Message> messages_;
};

class Call {
 public:
  /// Runs `work` without the GIL, until it is done or cancelled. The messages of `inbox` are then the call's.
  void run(std::shared_ptr<Inbox> inbox, const Request& request, int threads,
           const std::function<void()>& work);

  ProgressSink progress() {
    return [this](double done) { done_ = done; };
  }

  static void bind(nb::module_& module);

 private:
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<double> done_ = 0;
  /// The GIL guards it.
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
};

}  // namespace raywright::python
