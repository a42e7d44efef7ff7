// Numbered frames or a video, which can be interrupted and taken up again.
#include <fmt/format.h>

#include <future>

#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"
#include "job/checkpoint.h"
#include "job/output_task.h"

namespace raywright {
namespace {

class FrameWriter {
 public:
  FrameWriter(const OutputTask& task, FrameRange range)
      : task_(task),
        hooks_(task.job.hooks),
        range_(range),
        is_video_(task.output.kind == Output::Kind::kVideo),
        checkpoint_(task.checkpoint) {}

  std::filesystem::path make() { return is_video_ ? make_video() : make_frames(); }

 private:
  std::filesystem::path make_video() {
    const std::string name = task_.output.path.string();
    const Video video = naming_file(name, [&] { return video_for(task_.session, task_.output.video); });
    load_checkpoint();
    render(missing_frames());
    std::filesystem::path path;
    try {
      const int frames = range_.last - range_.first + 1;
      const std::string bytes =
          stamped(encode_video(video, checkpoint_.folder(), range_.first, frames), task_.stamp(0));
      hooks_.uninterrupted([&] {
        path = task_.write(task_.output, bytes);
        checkpoint_.remove();
      });
    } catch (const Error& error) {
      throw Error(name, fmt::format("{}; the frames are kept in {}, and --resume tries again", error.what(),
                                    checkpoint_.folder().string()));
    }
    return path;
  }

  std::filesystem::path make_frames() {
    interrupted_.emplace(task_.output);
    load_checkpoint();
    const std::map<int, std::filesystem::path> earlier = task_.output.existing_frames();
    if (task_.job.keeps_current() && !earlier.empty()) task_.session.read_files_of(range_.first, range_.last);
    render(missing_frames());
    hooks_.uninterrupted([&] {
      finish_stamps();
      if (range_.last + 1 == task_.session.frames()) remove_frames_past_the_end(earlier);
      checkpoint_.remove();
    });
    for (int frame = range_.first; frame <= range_.last; ++frame) task_.outputs.claim(path_of(frame));
    return task_.output.path;
  }

  std::filesystem::path path_of(int frame) {
    return is_video_ ? checkpoint_.kept_frame(frame) : task_.output.frame(frame);
  }

  /// Keeps the frames that are still as they were written, wherever another render has left them.
  void load_checkpoint() {
    for (const auto& [frame, contents] : checkpoint_.load_frames()) {
      if (frame < range_.first || frame > range_.last) continue;
      if (!is_video_ && digest_of_file(path_of(frame)) != contents) {
        for (const auto& place : {checkpoint_.kept_frame(frame), checkpoint_.output().frame(frame)}) {
          if (digest_of_file(place) == contents)
            hooks_.uninterrupted([&, n = frame] { write(n, read_file(place)); });
        }
      }
      if (digest_of_file(path_of(frame)) == contents) done_[frame] = contents;
    }
  }

  std::vector<int> missing_frames() {
    const uint64_t recipe = task_.stamp(0).recipe;
    std::vector<int> missing;
    for (int frame = range_.first; frame <= range_.last; ++frame) {
      if (done_.contains(frame)) continue;
      if (!is_video_ && task_.job.keeps_current() && is_current(path_of(frame), {recipe, frame})) continue;
      if (!is_video_ && task_.output.is_given) task_.outputs.confirm_frame(task_.output, frame, task_.input);
      missing.push_back(frame);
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
      std::vector<Picture> layers = task_.session.render(missing[i], task_.output.passes, {report});
      storing.get();
      storing = std::async(std::launch::async, [this, frame = missing[i], layers = std::move(layers)] {
        store(frame, task_.encode(layers));
      });
      if (thread_count() == 1) storing.wait();
    };
    task_.processes.share(
        {.count = missing.size(),
         .do_here = make_frame,
         .ask = [&](size_t i) { return task_.ask_for_frame(missing[i]); },
         .hear = [&](size_t i,
                     std::string_view answer) { store(missing[i], std::string(task_.take_frame(answer))); }});
    storing.get();
  }

  void store(int frame, std::string bytes) {
    const std::lock_guard lock(storing_);
    if (!is_video_) bytes = stamped(std::move(bytes), task_.stamp(frame));
    hooks_.uninterrupted([&] {
      if (stored_ == 0) checkpoint_.save(done_);
      write(frame, bytes);
      checkpoint_.add_frame(frame, done_[frame] = digest(bytes));
    });
    ++stored_;
  }

  void write(int frame, std::string_view bytes) {
    if (!is_video_) {
      // This frame may have read a file that those before did not.
      task_.outputs.confirm_frame(task_.output, frame, task_.input);
      interrupted_->keep_safe(frame);
    }
    write_file(path_of(frame), bytes);
  }

  /// A script may read a file for one frame alone, so only now is it known what all are made from.
  void finish_stamps() {
    const uint64_t recipe = task_.stamp(0).recipe;
    for (const auto& [frame, contents] : done_) {
      const std::filesystem::path path = path_of(frame);
      const std::optional<Stamp> stamp = read_stamp(path);
      if (!stamp || stamp->recipe == recipe) continue;
      std::string bytes = read_file(path);
      if (digest(bytes) != contents) continue;
      const std::filesystem::file_time_type rendered = last_write_time(path);
      write_file(path, stamped(std::move(bytes), {recipe, frame}));
      last_write_time(path, rendered);
    }
  }

  /// Those of an earlier and longer animation would pass for the rest of this one.
  void remove_frames_past_the_end(const std::map<int, std::filesystem::path>& earlier) {
    std::vector<std::filesystem::path> left;
    int removed = 0;
    for (const auto& [frame, path] : earlier) {
      if (frame <= range_.last) continue;
      const bool is_own = read_stamp(path).value_or(Stamp{}).frame == frame || interrupted_->lists(frame);
      if (is_own && !is_symlink(path) && !task_.outputs.is_source(path, task_.input)) {
        interrupted_->keep_safe(frame);
        std::error_code failure;
        removed += remove(path, failure) ? 1 : 0;
      }
      if (is_taken(path)) left.push_back(path);
    }
    if (removed > 0)
      hooks_.note(fmt::format("{}: removed {} older frames from after the last", task_.output.path.string(),
                              removed));
    if (left.empty()) return;
    task_.job.request.load.warn(
        fmt::format("{}: this{} comes after the last frame, and is not ours to remove", left.front().string(),
                    left.size() > 1 ? fmt::format(", like {} more,", left.size() - 1) : ""));
  }

  const OutputTask& task_;
  const JobHooks& hooks_;
  FrameRange range_;
  bool is_video_;
  Checkpoint& checkpoint_;
  /// Only for numbered frames.
  std::optional<InterruptedFrames> interrupted_;
  std::mutex storing_;
  FrameDigests done_;
  /// By this run.
  std::atomic<int> stored_ = 0;
};

}  // namespace

std::filesystem::path write_frames(const OutputTask& task, FrameRange range) {
  return FrameWriter(task, range).make();
}

}  // namespace raywright
