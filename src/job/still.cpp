// One picture, which can be interrupted and taken up again.
#include <fmt/format.h>

#include "base/file.h"
#include "base/parallel.h"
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

  std::vector<std::filesystem::path> make(std::span<const Output> outputs) {
    const std::vector<Picture> layers = render();
    const Stamp stamp = task_.stamp(frame_);
    std::vector<std::string> files(outputs.size());
    parallel_for(files.size(), 1, [&](size_t i) {
      files[i] = stamped(task_.encode(std::span(layers).subspan(i, outputs[i].passes.size())), stamp);
    });
    std::vector<std::filesystem::path> paths;
    if (task_.output.kind == Output::Kind::kPrinted) {
      hooks_.print(files.front());
      paths.push_back(task_.output.path);
    } else {
      hooks_.uninterrupted([&] {
        for (size_t i = 0; i < files.size(); ++i) paths.push_back(task_.write(outputs[i], files[i]));
        checkpoint_.remove();
      });
    }
    if (task_.job.patches_output.empty()) return paths;
    const std::string patches =
        stamped(encode_lit_ply(task_.session.prepared_for(frame_).lit_patches()), stamp);
    hooks_.uninterrupted([&] { write_file(task_.job.patches_output, patches); });
    return paths;
  }

 private:
  std::vector<Picture> render() {
    const std::vector<Pass> passes = task_.session.request().passes();
    TileProcesses processes(task_, frame_);
    if (task_.output.is_stream())
      return task_.session.render(frame_, passes, {.progress = hooks_.progress, .processes = &processes});
    const auto on_pause = [&](SchedulerState& state, bool is_finished) {
      // Postprocessing and writing may yet fail, so a long render is kept until they are done.
      if (!is_finished || hooks_.interrupted() || state.seconds >= kBetweenCheckpoints.count()) keep(state);
    };
    return task_.session.render(
        frame_, passes,
        {.progress = hooks_.progress,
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
    const std::filesystem::path path =
        task_.write({task_.output.beside(".partial")},
                    stamped(task_.encode(std::array{task_.session.postprocess(film)}), {}));
    hooks_.note(
        fmt::format("the picture so far is {}; the same command with --resume finishes it", path.string()));
  }

  const OutputTask& task_;
  int frame_;
  const JobHooks& hooks_;
  Checkpoint& checkpoint_;
};

}  // namespace

std::vector<std::filesystem::path> write_still(const OutputTask& task, std::span<const Output> outputs,
                                               int frame) {
  return StillWriter(task, frame).make(outputs);
}

}  // namespace raywright
