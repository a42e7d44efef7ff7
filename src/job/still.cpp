// One picture, which can be interrupted and taken up again.
#include <fmt/format.h>

#include "base/file.h"
#include "job/assignment.h"
#include "job/checkpoint.h"
#include "job/ply_writer.h"

namespace raywright {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kBetweenCheckpoints{10};
/// A large picture or a slow disk gets fewer, so that they take no more than this share of the time.
constexpr int kTimeOverSavingTime = 30;

/// Tells the job's crew which picture each tile is of.
class TileCrew final : public Crew {
 public:
  TileCrew(const Assignment& assignment, int frame) : task_(assignment), frame_(frame) {}

  int size() const override { return task_.crew.size(); }

  void share(const Tasks& tasks) override {
    Tasks addressed = tasks;
    addressed.ask = [&](size_t tile) { return task_.ask_for_tile(frame_, tasks.ask(tile)); };
    task_.crew.share(addressed);
  }

 private:
  const Assignment& task_;
  int frame_;
};

class StillMaker {
 public:
  StillMaker(const Assignment& assignment, int frame)
      : task_(assignment),
        frame_(frame),
        hooks_(assignment.job.hooks),
        set_(assignment.production.set_for(frame)),
        checkpoint_(assignment.checkpoint) {}

  std::filesystem::path make() {
    Production& production = task_.production;
    std::string bytes =
        production.encode(production.exposes(frame_) ? production.develop(exposed_film())
                                                     : production.shoot(frame_, hooks_.progress));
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
    const std::string patches = stamped(encode_lit_ply(set_.lit_patches()), stamp);
    hooks_.sheltered([&] { write_file(task_.job.patches_output, patches); });
    return path;
  }

 private:
  Film exposed_film() {
    const RenderSettings& settings = task_.production.settings();
    const bool keeps = !task_.output.is_stream();
    std::optional<ExposureState> so_far = keeps ? checkpoint_.load_exposure(settings.size) : std::nullopt;
    const double share = set_.share_of_method();
    Exposure exposure(set_.shot(), set_.method(part_of(hooks_.progress, 0, share)), settings,
                      std::move(so_far));
    TileCrew crew(task_, frame_);
    const auto run = [&](const std::function<bool()>& pause) {
      return exposure.run(part_of(hooks_.progress, share, 1), pause, &crew);
    };
    if (!keeps) run({});
    Clock::duration wait = kBetweenCheckpoints;
    for (bool finished = !keeps; !finished;) {
      hooks_.sheltered([&] {
        finished = run([&, due = Clock::now() + wait] { return hooks_.interrupted() || Clock::now() > due; });
        // Developing and writing may yet fail, so a long render is kept until they are done.
        if (finished && !hooks_.interrupted() && exposure.state().seconds < kBetweenCheckpoints.count())
          return;
        const Clock::time_point start = Clock::now();
        keep(exposure.state());
        wait = std::max<Clock::duration>(kBetweenCheckpoints, (Clock::now() - start) * kTimeOverSavingTime);
      });
    }
    return std::move(exposure.state().film);
  }

  /// The render is worth more than its checkpoint, so a failure here does not end it.
  void keep(ExposureState& state) {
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
                    stamped(task_.production.encode(task_.production.develop(film)), {}));
    hooks_.note(
        fmt::format("the picture so far is {}; the same command with --resume finishes it", path.string()));
  }

  const Assignment& task_;
  int frame_;
  const JobHooks& hooks_;
  Set& set_;
  Checkpoint& checkpoint_;
};

}  // namespace

std::filesystem::path make_still(const Assignment& assignment, int frame) {
  return StillMaker(assignment, frame).make();
}

}  // namespace raywright
