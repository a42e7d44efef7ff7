#include "job/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <thread>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "base/module.h"
#include "base/packing.h"
#include "job/output_task.h"

namespace raywright {
namespace {

/// An answer ends with one of these. An empty question is a dismissal.
constexpr char kAnswered = '+', kFailed = '!';

/// MPI's own waiting spins, and would take a core from the render. Even waking often takes a share of one, so
/// the longer the wait has been, the longer each sleep is.
std::optional<Messenger::Message> wait_for_message(Messenger& messenger,
                                                   const std::function<bool()>& given_up) {
  using std::chrono::microseconds;
  for (microseconds waited{}; !given_up();) {
    if (std::optional<Messenger::Message> message = messenger.receive()) return message;
    const microseconds sleep = std::clamp(waited / 64, microseconds(250), microseconds(4000));
    std::this_thread::sleep_for(sleep);
    waited += sleep;
  }
  return std::nullopt;
}

uint64_t digest_of_job(const Job& job) {
  Packer words;
  words.put_list(full_path(job.output).native()).put_list(job.command()).put_list(job.extension.value_or(""));
  words.put(job.frame_range.value_or(FrameRange{-1, -1}));
  for (const std::filesystem::path& input : job.inputs) words.put_list(full_path(input).native());
  for (const std::filesystem::path& input : job.request.companions) words.put_list(full_path(input).native());
  return digest(words.put_list(job.patches_output.native()).bytes);
}

/// One for each output that the job would write. The inputs are read, as a scene may name its own.
std::vector<uint64_t> digests_of_outputs(Job job) {
  job.request = silenced(job.request);
  std::vector<uint64_t> digests;
  const auto add = [&](const std::filesystem::path& path, std::optional<FrameRange> frames) {
    Packer words;
    digests.push_back(
        digest(words.put_list(full_path(path).native()).put(frames.value_or(FrameRange{-1, -1})).bytes));
  };
  if (!job.patches_output.empty()) add(job.patches_output, std::nullopt);
  std::optional<Outputs> outputs;
  for (size_t i = 0; i < job.inputs.size(); ++i) {
    try {
      if (!outputs) outputs.emplace(job);
      // A pipe can be read only once.
      if (!is_regular_file(job.inputs[i])) {
        add(job.output, job.frame_range);
      } else if (outputs->is_first_mention(i)) {
        for (const Output& output : outputs->wanted(i, InputFile(request_for(job, i))))
          add(output.path, output.kind == Output::Kind::kFrames ? job.frame_range : std::nullopt);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is reported when its turn comes
    }
  }
  return digests;
}

/// `own` are the outputs of this rank's job, if it leads that.
void check_outputs_differ(std::span<const uint64_t> own, Messenger& messenger) {
  const std::vector<uint64_t> counts = messenger.gather(own.size());
  std::map<uint64_t, size_t> first_writer;
  for (size_t i = 0; i < std::ranges::max(counts); ++i) {
    const std::vector<uint64_t> outputs = messenger.gather(i < own.size() ? own[i] : 0);
    for (size_t rank = 0; rank < counts.size(); ++rank) {
      if (i >= counts[rank]) continue;
      if (const size_t first = first_writer.try_emplace(outputs[rank], rank).first->second; first != rank) {
        throw Error(fmt::format(
            "ranks {} and {} were given different jobs with the same output; give each its own -o", first,
            rank));
      }
    }
  }
}

void keep_to_same_job(const Job& job, Messenger& messenger) {
  const std::vector<uint64_t> jobs = messenger.gather(digest_of_job(job));
  const auto leader = static_cast<int>(std::ranges::find(jobs, jobs[messenger.rank()]) - jobs.begin());
  if (std::ranges::count(jobs, jobs.front()) < std::ssize(jobs))
    check_outputs_differ(leader == messenger.rank() ? digests_of_outputs(job) : std::vector<uint64_t>{},
                         messenger);
  messenger.keep_to_group(leader);
}

}  // namespace

/// One sharing out. A thread of its own keeps the others supplied while the first rank works.
class Ranks::Dispatch {
 public:
  Dispatch(Ranks& ranks, const Tasks& tasks) : ranks_(ranks), tasks_(tasks) {
    const auto size = static_cast<size_t>(ranks.size());
    for (size_t rank = 0; rank < size; ++rank)
      runs_.push_back({(tasks.count * rank + size - 1) / size, (tasks.count * (rank + 1) + size - 1) / size});
  }

  void run() {
    // Each has its first task before any can take it away.
    std::optional<size_t> task = next(0);
    for (int rank = 1; rank < ranks_.size(); ++rank) assign(rank);
    std::future<void> others = std::async(std::launch::async, [this] { supply_others(); });
    guarded([&] {
      for (; task; task = next(0)) tasks_.do_here(*task);
    });
    others.get();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Run {
    size_t next, end;

    size_t left() const { return end - next; }
  };

  /// Neighbouring frames share work, so each rank keeps to a run of tasks. One that falls free takes half of
  /// the longest that is left.
  std::optional<size_t> next(int rank) {
    if (failed_ || tasks_.enough()) return std::nullopt;
    const std::lock_guard lock(choosing_);
    Run& own = runs_[rank];
    if (own.left() == 0) {
      Run& longest = *std::ranges::max_element(runs_, {}, &Run::left);
      if (longest.left() == 0) return std::nullopt;
      own = {longest.next + longest.left() / 2, longest.end};
      longest.end = own.next;
    }
    return own.next++;
  }

  /// After a failure, the answers that are on their way must still be taken.
  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  /// Whether there was a task left.
  bool assign(int rank) {
    const std::optional<size_t> task = next(rank);
    if (!task) return false;
    busy_[rank] = *task;
    ranks_.helpers_.insert(rank);
    return true;
  }

  void supply_others() {
    const auto ask = [&](int rank) { ranks_.messenger_->send(rank, tasks_.ask(busy_[rank])); };
    for (const auto& [rank, task] : busy_) ask(rank);
    while (!busy_.empty()) {
      std::optional<Messenger::Message> answer = wait_for_message(*ranks_.messenger_, ranks_.interrupted_);
      if (!answer) return;
      const size_t task = busy_.extract(answer->sender).mapped();
      const bool answered = answer->bytes.back() == kAnswered;
      answer->bytes.pop_back();
      if (answered && assign(answer->sender)) ask(answer->sender);
      guarded([&] {
        if (!answered) throw Error(answer->bytes + " (on rank " + std::to_string(answer->sender) + ")");
        tasks_.hear(task, answer->bytes);
      });
    }
  }

  Ranks& ranks_;
  const Tasks& tasks_;
  std::mutex choosing_;
  std::vector<Run> runs_;
  /// The task of each other rank that has one.
  std::map<int, size_t> busy_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

std::unique_ptr<Ranks> Ranks::join(const Job& job, std::function<bool()> interrupted) {
  const auto open = naming_file("an MPI launcher started this, but the MPI module cannot be loaded", [] {
    return reinterpret_cast<decltype(&raywright_open_messenger)>(
        // Open MPI's own plugins expect its symbols to be global.
        module_function("mpi", "raywright_open_messenger", Symbols::kGlobal));
  });
  std::unique_ptr<Messenger> messenger(open());
  if (!messenger) throw Error("this MPI library cannot be used with threads");
  keep_to_same_job(job, *messenger);
  return std::make_unique<Ranks>(std::move(messenger), std::move(interrupted));
}

Ranks::Ranks(std::unique_ptr<Messenger> messenger, std::function<bool()> interrupted)
    : messenger_(std::move(messenger)), interrupted_(std::move(interrupted)) {}

Ranks::~Ranks() {
  for (int rank = 1; leads() && rank < messenger_->size(); ++rank) messenger_->send(rank, {});
}

void Ranks::share(const Tasks& tasks) {
  Dispatch(*this, tasks).run();
}

void Ranks::serve(const std::function<std::string(std::string_view)>& answer) {
  while (true) {
    const std::optional<Messenger::Message> question = wait_for_message(*messenger_, [] { return false; });
    if (question->bytes.empty()) return;
    std::string reply;
    try {
      reply = answer(question->bytes) + kAnswered;
    } catch (const std::exception& error) {
      reply = std::string(error.what()) + kFailed;
    }
    messenger_->send(0, reply);
  }
}

}  // namespace raywright
