// Numbered frames or a video, which can be interrupted and taken up again.
#include <fmt/format.h>

#include <future>

#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"
#include "job/assignment.h"
#include "job/checkpoint.h"

namespace raywright {
namespace {

class ReelMaker {
 public:
  ReelMaker(const Assignment& assignment, FrameRange range)
      : task_(assignment),
        hooks_(assignment.job.hooks),
        range_(range),
        is_video_(assignment.output.kind == Output::Kind::kVideo),
        checkpoint_(assignment.job, assignment.output.path, *assignment.input.files) {}

  void make() {
    const Request& request = task_.job.request;
    const std::string name = task_.output.path.string();
    const Video video{task_.output.video, task_.production.settings().size, task_.production.fps(),
                      request.background.kind == Background::Kind::kTransparent,
                      request.quality == Quality::kDraft};
    if (is_video_) naming_file(name, [&] { check_video(video, request.load.warn); });
    render(missing_frames());
    if (is_video_) {
      try {
        const std::string bytes = encode_video(video, checkpoint_.folder(), range_.first, frames());
        hooks_.sheltered([&] { write_file(task_.output.path, bytes); });
      } catch (const Error& error) {
        throw Error(name, fmt::format("{}; the frames are kept in {}, and --resume tries again", error.what(),
                                      checkpoint_.folder().string()));
      }
    }
    hooks_.sheltered([&] { checkpoint_.remove(); });
  }

 private:
  int frames() const { return range_.last - range_.first + 1; }

  std::filesystem::path path_of(int frame) const {
    return is_video_ ? checkpoint_.folder() / video_frame_name(frame) : task_.output.frame(frame);
  }

  std::vector<int> missing_frames() {
    done_ = checkpoint_.load_frames();
    if (done_.empty()) hooks_.sheltered([&] { checkpoint_.remove(); });
    std::erase_if(done_,
                  [&](const auto& frame) { return digest_of_file(path_of(frame.first)) != frame.second; });
    std::vector<int> missing;
    for (int frame = range_.first; frame <= range_.last; ++frame) {
      task_.outputs.check(path_of(frame), task_.input);
      const bool skipped = !is_video_ && task_.outputs.is_up_to_date(path_of(frame), task_.input);
      if (!skipped && !done_.contains(frame)) missing.push_back(frame);
    }
    return missing;
  }

  void render(const std::vector<int>& missing) {
    const auto report = [&](double of_frame) {
      hooks_.progress((static_cast<double>(stored_) + of_frame) / static_cast<double>(missing.size()));
    };
    // Compressing a frame and waiting for the disk leave cores idle, so the next frame goes ahead meanwhile.
    std::future<void> storing = std::async(std::launch::deferred, [] {});
    const auto make_frame = [&](size_t i) {
      Picture picture = task_.production.shoot(missing[i], report);
      storing.get();
      storing = std::async(std::launch::async, [this, frame = missing[i], picture = std::move(picture)] {
        store(frame, task_.production.encode(picture));
      });
      if (thread_count() == 1) storing.wait();
    };
    task_.crew.share(
        {.count = missing.size(),
         .do_here = make_frame,
         .ask = [&](size_t i) { return task_.ask_for_frame(missing[i]); },
         .hear = [&](size_t i, std::string_view answer) { store(missing[i], task_.take_frame(answer)); }});
    storing.get();
  }

  void store(int frame, std::string_view bytes) {
    const std::lock_guard lock(storing_);
    // This frame may have read a file that those before did not.
    task_.outputs.check(path_of(frame), task_.input);
    hooks_.sheltered([&] {
      if (done_.empty()) checkpoint_.save(done_);
      write_file(path_of(frame), bytes);
      done_[frame] = digest(bytes);
      checkpoint_.save(done_);
    });
    ++stored_;
  }

  const Assignment& task_;
  const JobHooks& hooks_;
  FrameRange range_;
  bool is_video_;
  Checkpoint checkpoint_;
  std::mutex storing_;
  FrameDigests done_;
  /// By this run.
  std::atomic<int> stored_ = 0;
};

}  // namespace

void make_reel(const Assignment& assignment, FrameRange range) {
  ReelMaker(assignment, range).make();
}

}  // namespace raywright
