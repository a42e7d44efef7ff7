#include "bind/viewer/viewer.h"

#include <poll.h>

#include <algorithm>
#include <array>

namespace raywright {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{50};
/// The view may be to blame for an error, so another one gets another try, once it has held still this long.
constexpr std::chrono::milliseconds kBeforeRetry{200};
constexpr size_t kMostWarnings = 100;

}  // namespace

Viewer::Viewer(ViewerJob job) : job_(std::move(job)) {
  state_.order = {.number = 1, .choices = job_.choices};
  start_successor();
}

void Viewer::start_successor() {
  successor_.reset();
  successors_warnings_.clear();
  watcher_.begin_reading();
  watcher_.add(job_.input);
  successor_ = std::make_unique<ChildProcess>(job_.worker_command);
  send_request(successor_->socket(), state_.order);
  state_.is_reading = true;
  announce();
}

void Viewer::tend() {
  const auto listening_to = [](const std::unique_ptr<ChildProcess>& worker) {
    return pollfd{worker ? worker->socket() : -1, POLLIN, 0};
  };
  std::array sockets{listening_to(at_work_), listening_to(successor_)};
  poll(sockets.data(), sockets.size(), static_cast<int>(kBetweenLooks.count()));
  if (sockets[0].revents != 0) hear(at_work_);
  if (sockets[1].revents != 0) hear(successor_);

  const Clock::time_point now = Clock::now();
  if (now < next_look_) return;
  next_look_ = now + kBetweenLooks;
  const bool saved = watcher_.has_news();
  const std::lock_guard lock(mutex_);
  const bool retries = !state_.error.empty() && !successor_ && state_.order.number != failed_order_ &&
                       now > ordered_ + kBeforeRetry;
  if (saved || retries) start_successor();
}

void Viewer::hear(std::unique_ptr<ChildProcess>& worker) {
  std::optional<Report> report = receive_report(worker->socket());
  const std::lock_guard lock(mutex_);
  if (!report) {
    const std::string cause = job_.input.string() + ": the renderer ended, perhaps for want of memory";
    take(Notice{Notice::Kind::kFailure, cause, state_.order.number}, worker);
  } else if (auto* view_picture = std::get_if<ViewPicture>(&*report)) {
    take(std::move(*view_picture), worker == successor_);
  } else if (const auto* notice = std::get_if<Notice>(&*report)) {
    take(*notice, worker);
  } else {
    state_.progress = std::get<Progress>(*report).done;
    announce();
  }
}

void Viewer::take(ViewPicture view_picture, bool from_successor) {
  if (from_successor) {
    at_work_ = std::move(successor_);
    watcher_.reading_succeeded();
    state_.is_reading = false;
    state_.error.clear();
    state_.warnings = std::move(successors_warnings_);
  }
  if (from_successor || view_picture.order != state_.view_picture->order) state_.progress = 0;
  state_.view_picture = std::make_shared<const ViewPicture>(std::move(view_picture));
  ++state_.paintings;
  announce();
}

void Viewer::take(const Notice& notice, std::unique_ptr<ChildProcess>& worker) {
  if (notice.kind == Notice::Kind::kFileRead) return watcher_.add(notice.text);
  if (notice.kind == Notice::Kind::kWarning) {
    std::vector<std::string>& known = worker == successor_ ? successors_warnings_ : state_.warnings;
    if (known.size() == kMostWarnings || std::ranges::count(known, notice.text) > 0) return;
    known.push_back(notice.text);
    job_.warn(notice.text);
    return announce();
  }
  // Any thread that its script left running goes with it.
  worker.reset();
  watcher_.reading_failed();
  if (notice.text != state_.error) job_.failed(notice.text);
  state_.error = notice.text;
  state_.is_reading = successor_ != nullptr;
  failed_order_ = notice.order;
  announce();
}

void Viewer::announce() {
  state_.has_worker = at_work_ != nullptr;
  ++state_.revision;
  changed_.notify_all();
}

ViewState Viewer::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

ViewState Viewer::state_after(uint64_t revision, std::chrono::milliseconds patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return state_.revision > revision; });
  return state_;
}

uint64_t Viewer::change_order(const std::function<void(ViewRequest&)>& edit) {
  const std::lock_guard lock(mutex_);
  ViewRequest order = state_.order;
  edit(order);
  if (order.choices == state_.order.choices && order.frame == state_.order.frame) return order.number;
  ++order.number;
  const bool was_finished = state_.is_finished();
  state_.order = std::move(order);
  state_.progress = 0;
  ordered_ = Clock::now();
  for (const ChildProcess* worker : {at_work_.get(), successor_.get()}) {
    if (worker != nullptr) send_request(worker->socket(), state_.order);
  }
  // During a drag the next picture brings the news, which spares the browser most of its work.
  if (was_finished || !at_work_) announce();
  return state_.order.number;
}

}  // namespace raywright
