#include "bind/viewer/worker.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "bind/viewer/preview_scale.h"
#include "bind/viewer/view_renderer.h"

namespace raywright {
namespace {

/// Holds the latest order. Those that were never begun are dropped.
class Inbox {
 public:
  void put(ViewRequest order) {
    const std::lock_guard lock(mutex_);
    latest_ = std::move(order);
    full_ = true;
    filled_.notify_one();
  }

  ViewRequest take() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [&] { return is_full(); });
    full_ = false;
    return latest_;
  }

  bool is_full() const { return full_; }

  bool fills_within(std::chrono::milliseconds time) {
    std::unique_lock lock(mutex_);
    return filled_.wait_for(lock, time, [&] { return is_full(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  ViewRequest latest_;
  std::atomic<bool> full_ = false;
};

class ViewWorker {
 public:
  ViewWorker(const WorkerJob& job, Inbox& inbox) : job_(job), inbox_(inbox) {}

  void work() {
    const std::string name = job_.input.string();
    try {
      while (true) carry_out(inbox_.take());
    } catch (const std::bad_alloc&) {
      notify(Notice::Kind::kFailure, name + ": there is not enough memory");
    } catch (const std::exception& error) {
      notify(Notice::Kind::kFailure, error.what());
    }
  }

 private:
  /// A hand that is still moving sends its next order within this time.
  static constexpr std::chrono::milliseconds kRest{60};
  /// The second preview is as much wider as this time allows, within these bounds.
  static constexpr double kSharperSeconds = 0.6, kLeastSharper = 1.3, kMostSharper = 3;

  void carry_out(const ViewRequest& order) {
    order_ = order.number;
    Request request = job_.read_choices(order.choices);
    request.input = job_.input;
    request.load.print = job_.print;
    request.load.warn = [this](const std::string& text) { notify(Notice::Kind::kWarning, text); };
    request.load.on_read = [this](const auto& path) { notify(Notice::Kind::kFileRead, path); };
    request.load.on_sought = request.load.on_read;
    if (!renderer_) renderer_.emplace(request);
    naming_file(job_.input.string(), [&] { render_view(renderer_->set_up(request, order.frame)); });
  }

  void render_view(const SceneFacts& facts) {
    const auto show = [&](const Picture& picture, bool finished) {
      report(ViewPicture{order_, facts, finished, renderer_->encode(picture, !finished), renderer_->parts()});
    };
    // The first is never given up, or a steady hand would see nothing.
    const double scale = preview_scale_.scale_for(facts.size);
    const ViewRenderer::Preview first = *renderer_->preview(scale, {});
    show(first.picture, false);
    preview_scale_.learn(first.picture.subject.size, first.seconds);
    if (inbox_.fills_within(kRest)) return;

    ViewRenderer::Observer observer{.cancelled = [&] { return inbox_.is_full(); }};
    const double sharper =
        std::clamp(std::sqrt(kSharperSeconds / first.seconds), kLeastSharper, kMostSharper);
    if (scale < 1) {
      const auto second = renderer_->preview(std::min(scale * sharper, 1.0), observer);
      if (!second) return;
      show(second->picture, false);
    }
    int percent = 0;
    observer.progress = [&](double done) {
      if (100 * done < percent + 2) return;
      percent = static_cast<int>(100 * done);
      report(Progress{done});
    };
    observer.so_far = [&](const Picture& picture) { show(picture, false); };
    if (const std::optional<Picture> picture = renderer_->finish(observer)) show(*picture, true);
  }

  void notify(Notice::Kind kind, const std::string& text) { report(Notice{kind, text, order_}); }

  void report(const Report& report) {
    const std::lock_guard lock(sending_);
    send_report(job_.socket, report);
  }

  const WorkerJob& job_;
  Inbox& inbox_;
  std::mutex sending_;
  uint64_t order_ = 0;
  std::optional<ViewRenderer> renderer_;
  PreviewScale preview_scale_;
};

}  // namespace

void run_worker(const WorkerJob& job) {
  Inbox inbox;
  std::thread listener([&] {
    while (std::optional<ViewRequest> order = receive_request(job.socket)) inbox.put(std::move(*order));
    job.dismissed();
  });
  ViewWorker worker(job, inbox);
  worker.work();
  listener.join();
}

}  // namespace raywright
