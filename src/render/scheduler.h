// Filling a film with samples.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "base/process_group.h"
#include "render/block_sampler.h"

namespace raywright {

/// For every method but radiosity and those that rasterise.
std::unique_ptr<Integrator> make_integrator(const RenderContext& context, const RenderSettings& settings);

/// All that a scheduler has done so far.
struct SchedulerState {
  Film film;
  /// The one under way.
  Round round{};
  /// Those that still need samples.
  std::vector<Block> blocks{};
  /// Spent on it.
  double seconds = 0;
};

/// Works in rounds, each of which samples the blocks of pixels that the rounds before left noisy. The result
/// does not depend on the threads, the ranks, or where it paused.
class Scheduler {
 public:
  /// The first three must outlive this.
  Scheduler(const RenderContext& context, Integrator& integrator, const RenderSettings& settings,
            std::optional<SchedulerState> so_far = {});

  /// Goes on until it is finished, and returns true; or until `pause`, which any thread may call, is true.
  /// Other ranks answer with BlockSampler::answer, unless the method has a remote film.
  bool run(const ProgressSink& progress = {}, const std::function<bool()>& pause = {},
           ProcessGroup* processes = nullptr);

  SchedulerState& state() { return state_; }

 private:
  Round round_after(int taken) const;
  void sample_round(const std::function<bool()>& pause, ProcessGroup* processes);
  void sample_round_remotely(const std::function<bool()>& pause);
  void end_round();
  void keep_edges();
  void revise_blocks(int taken);
  void add(std::span<Block> batch, std::span<const FilmPixel> sums);
  void mark_sampled(std::span<Block> batch);
  void plan();
  double elapsed() const;

  const RenderContext& context_;
  Integrator& integrator_;
  /// If there is one, the state has a copy that is up to date between runs.
  RemoteFilm* remote_;
  const RenderSettings& settings_;
  BlockSampler sampler_;
  SchedulerState state_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  ProgressSink progress_;
  /// In samples.
  std::atomic<size_t> finished_ = 0;
  size_t planned_ = 0;
  std::mutex reporting_;
};

Film render_film(const RenderContext& context, Integrator& integrator, const RenderSettings& settings,
                 const ProgressSink& progress = {});

}  // namespace raywright
