// What the viewer shows, and the painters that make it.
//
// One worker is at work. When a file is saved, a successor starts reading, and takes over with its first
// picture. If it fails, the one at work goes on with the last good scene.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/process.h"
#include "bind/viewer/messages.h"
#include "bind/viewer/watcher.h"

namespace raywright {

struct ViewState {
  /// Rises with every change.
  uint64_t revision = 1;
  ViewRequest order{};
  /// The latest, and how many there have been. Null at first.
  std::shared_ptr<const ViewPicture> view_picture{};
  uint64_t paintings = 0;
  double progress = 0;
  bool is_reading = false;
  /// Whether anyone is left to picture a new view.
  bool has_worker = false;
  /// It stands until the input has been read and pictured again.
  std::string error{};
  std::vector<std::string> warnings{};

  bool is_finished() const {
    return view_picture && view_picture->finished && view_picture->order == order.number;
  }
};

struct ViewerJob {
  std::filesystem::path input;
  Choices choices;
  /// Makes this program call run_worker.
  std::vector<std::string> worker_command;
  WarningSink warn, failed;
};

class Viewer {
 public:
  explicit Viewer(ViewerJob job);

  /// Hears the painters and watches the files, for a moment. One thread calls this over and over.
  void tend();

  /// Any thread may call the rest.
  ViewState state() const;
  /// Waits for a state that is newer than `revision`, but no longer than `patience`.
  ViewState state_after(uint64_t revision, std::chrono::milliseconds patience) const;
  /// Returns the order's number. If `edit` throws, nothing changes.
  uint64_t change_order(const std::function<void(ViewRequest&)>& edit);

 private:
  using Clock = std::chrono::steady_clock;

  void start_successor();
  void hear(std::unique_ptr<ChildProcess>& worker);
  void take(ViewPicture view_picture, bool from_successor);
  void take(const Notice& notice, std::unique_ptr<ChildProcess>& worker);
  void announce();

  ViewerJob job_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  ViewState state_;
  /// Only `tend` replaces them.
  std::unique_ptr<ChildProcess> at_work_, successor_;
  std::vector<std::string> successors_warnings_;
  Watcher watcher_;
  Clock::time_point next_look_{};
  /// The order under which the error came, and when the order last changed.
  uint64_t failed_order_ = 0;
  Clock::time_point ordered_{};
};

}  // namespace raywright
