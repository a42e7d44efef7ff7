// One picture, which can be interrupted and taken up again.
#include <fmt/format.h>

#include "base/file.h"
#include "job/checkpoint.h"
#include "job/output_task.h"
#include "job/ply_writer.h"

namespace raywright {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenCheckpoints{10};
/// A large picture or a slow disk gets fewer, so that they take no more than this share of the time.
constexpr int kTimeOverSavingTime = 30;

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
      : task_(task),
        frame_(frame),
        hooks_(task.job.hooks),
        prepared_(task.renderer.prepared_for(frame)),
        checkpoint_(task.checkpoint) {}

  std::filesystem::path make() {
    FrameRenderer& renderer = task_.renderer;
    std::string bytes =
        renderer.encode(renderer.uses_scheduler(frame_) ? renderer.postprocess(rendered_film())
                                                        : renderer.render(frame_, hooks_.progress));
    const Stamp stamp = task_.stamp(frame_);
    bytes = stamped(std::move(bytes), stamp);
    std::filesystem::path path = task_.output.path;
    if (task_.output.kind == Output::Kind::kPrinted) {
      hooks_.print(bytes);
    } else {
      hooks_.sheltered([&] {
        path = task_.write(task_.output, bytes);
        checkpoint_.remove();
      });
    }
    if (task_.job.patches_output.empty()) return path;
    const std::string patches = stamped(encode_lit_ply(prepared_.lit_patches()), stamp);
    hooks_.sheltered([&] { write_file(task_.job.patches_output, patches); });
    return path;
  }

 private:
  Film rendered_film() {
    const RenderSettings& settings = task_.renderer.settings();
    const bool keeps = !task_.output.is_stream();
    std::optional<SchedulerState> so_far =
        keeps ? checkpoint_.load_scheduler_state(settings.size) : std::nullopt;
    const double share = prepared_.share_of_integrator();
    Scheduler scheduler(prepared_.shot(), prepared_.integrator(part_of(hooks_.progress, 0, share)), settings,
                        std::move(so_far));
    TileProcesses processes(task_, frame_);
    const auto run = [&](const std::function<bool()>& pause) {
      return scheduler.run(part_of(hooks_.progress, share, 1), pause, &processes);
    };
    if (!keeps) run({});
    Clock::duration wait = kBetweenCheckpoints;
    for (bool finished = !keeps; !finished;) {
      hooks_.sheltered([&] {
        finished = run([&, due = Clock::now() + wait] { return hooks_.interrupted() || Clock::now() > due; });
        // Postprocessing and writing may yet fail, so a long render is kept until they are done.
        if (finished && !hooks_.interrupted() && scheduler.state().seconds < kBetweenCheckpoints.count())
          return;
        const Clock::time_point start = Clock::now();
        keep(scheduler.state());
        wait = std::max<Clock::duration>(kBetweenCheckpoints, (Clock::now() - start) * kTimeOverSavingTime);
      });
    }
    return std::move(scheduler.state().film);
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
                    stamped(task_.renderer.encode(task_.renderer.postprocess(film)), {}));
    hooks_.note(
        fmt::format("the picture so far is {}; the same command with --resume finishes it", path.string()));
  }

  const OutputTask& task_;
  int frame_;
  const JobHooks& hooks_;
  PreparedScene& prepared_;
  Checkpoint& checkpoint_;
};

}  // namespace

std::filesystem::path write_still(const OutputTask& task, int frame) {
  return StillWriter(task, frame).make();
}

}  // namespace raywright
