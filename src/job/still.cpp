// One picture, which can be interrupted and taken up again.
#include <fmt/format.h>

#include "base/file.h"
#include "job/checkpoint.h"
#include "job/output_task.h"
#include "job/ply_writer.h"

namespace raywright {
namespace {

constexpr std::chrono::seconds kBetweenCheckpoints{10};
/// A large picture or a slow disk gets fewer, so that they take no more than this share of the time.
constexpr double kMostSavingShare = 1.0 / 30;

/// Tells the other processes which picture each tile is of.
class TileProcesses final : public ProcessGroup {
 public:
  TileProcesses(const OutputTask& task, int frame) : task_(task), frame_(frame) {}

  int size() const override { return task_.processes.size(); }

  void share(const Tasks& tasks) override {
    Tasks addressed = tasks;
    addressed.ask = [&](size_t tile) { return task_.ask_for_tile(frame_, tasks.ask(tile)); };
    task_.processes.share(addressed);
  }

 private:
  const OutputTask& task_;
  int frame_;
};

class StillWriter {
 public:
  StillWriter(const OutputTask& task, int frame)
      : task_(task), frame_(frame), hooks_(task.job.hooks), checkpoint_(task.checkpoint) {}

  std::filesystem::path make() {
    std::string bytes = task_.encode(render());
    const Stamp stamp = task_.stamp(frame_);
    bytes = stamped(std::move(bytes), stamp);
    std::filesystem::path path = task_.output.path;
    if (task_.output.kind == Output::Kind::kPrinted) {
      hooks_.print(bytes);
    } else {
      hooks_.uninterrupted([&] {
        path = task_.write(task_.output, bytes);
        checkpoint_.remove();
      });
    }
    if (task_.job.patches_output.empty()) return path;
    const std::string patches =
        stamped(encode_lit_ply(task_.session.prepared_for(frame_).lit_patches()), stamp);
    hooks_.uninterrupted([&] { write_file(task_.job.patches_output, patches); });
    return path;
  }

 private:
  Picture render() {
    TileProcesses processes(task_, frame_);
    if (task_.output.is_stream())
      return task_.session.render(frame_, {.progress = hooks_.progress, .processes = &processes});
    const auto on_pause = [&](SchedulerState& state, bool is_finished) {
      // Postprocessing and writing may yet fail, so a long render is kept until they are done.
      if (!is_finished || hooks_.interrupted() || state.seconds >= kBetweenCheckpoints.count()) keep(state);
    };
    return task_.session.render(
        frame_, {.progress = hooks_.progress,
                 .resume = [&] { return checkpoint_.load_scheduler_state(task_.session.settings().size); },
                 .processes = &processes,
                 .on_pause = on_pause,
                 .interval = kBetweenCheckpoints,
                 .most_share = kMostSavingShare,
                 .interrupted = hooks_.interrupted,
                 .around = hooks_.uninterrupted});
  }

  /// The render is worth more than its checkpoint, so a failure here does not end it.
  void keep(SchedulerState& state) {
    try {
      checkpoint_.save(state);
      if (hooks_.interrupted()) leave_picture_so_far(state.film);
    } catch (const Error& error) {
      task_.job.request.load.warn(error.what());
    }
  }

  void leave_picture_so_far(Film& film) {
    for (FilmPixel& pixel : film.pixels) pixel.samples = std::max(pixel.samples, 1.0F);
    const std::filesystem::path path = task_.write(
        {task_.output.beside(".partial")}, stamped(task_.encode(task_.session.postprocess(film)), {}));
    hooks_.note(
        fmt::format("the picture so far is {}; the same command with --resume finishes it", path.string()));
  }

  const OutputTask& task_;
  int frame_;
  const JobHooks& hooks_;
  Checkpoint& checkpoint_;
};

}  // namespace

std::filesystem::path write_still(const OutputTask& task, int frame) {
  return StillWriter(task, frame).make();
}

}  // namespace raywright
