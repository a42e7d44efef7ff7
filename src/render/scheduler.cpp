#include "render/scheduler.h"

#include "base/packing.h"
#include "base/parallel.h"
#include "render/adapt.h"

namespace raywright {
namespace {

constexpr int kFirstRoundSamples = 4;

bool takes_only_centres(const RenderSettings& settings) {
  return is_classic(settings.method) && settings.samples == 1;
}

}  // namespace

std::unique_ptr<Integrator> make_integrator(const RenderContext& context, const RenderSettings& settings) {
  if (is_classic(settings.method)) return make_classic_tracer(context, settings);
  if (settings.method == MethodKind::kLight) return make_light_tracer(context, settings);
  return settings.method == MethodKind::kPhoton ? make_photon_mapper(context, settings)
                                                : make_path_tracer(context, settings);
}

Scheduler::Scheduler(const RenderContext& context, Integrator& integrator, const RenderSettings& settings,
                     std::optional<SchedulerState> so_far)
    : context_(context),
      integrator_(integrator),
      remote_(integrator.remote_film()),
      settings_(settings),
      sampler_(context, integrator, settings) {
  if (so_far) {
    state_ = std::move(*so_far);
    if (remote_ != nullptr) remote_->load(state_.film);
    for (const FilmPixel& pixel : state_.film.pixels) finished_ += static_cast<size_t>(pixel.samples);
    return;
  }
  state_.film = Film(settings.size);
  if (remote_ != nullptr) remote_->clear(settings.size);
  for (int y = 0; y < settings.size.height; y += kBlockSide) {
    for (int x = 0; x < settings.size.width; x += kBlockSide)
      state_.blocks.push_back({{x, y}, settings.samples});
  }
  state_.round =
      takes_only_centres(settings) || settings.samples_only_edges ? Round{0, 1, 1} : round_after(0);
}

bool Scheduler::run(const ProgressSink& progress, const std::function<bool()>& pause,
                    ProcessGroup* processes) {
  const std::function<bool()> enough = pause ? pause : [] { return false; };
  progress_ = progress;
  start_ = std::chrono::steady_clock::now();
  while (!state_.blocks.empty() && !enough()) {
    plan();
    sampler_.begin(state_.round);
    if (remote_ != nullptr) {
      sample_round_remotely(enough);
    } else if (integrator_.splat(state_.round, state_.film)) {
      // Those pixels have had a round's light, so they must have its samples.
      sample_round([] { return false; }, nullptr);
    } else {
      sample_round(enough, processes);
    }
    if (std::ranges::any_of(state_.blocks, [](const Block& block) { return block.sampled == 0; })) break;
    end_round();
  }
  if (remote_ != nullptr) remote_->fetch(state_.film);
  state_.seconds = elapsed();
  return state_.blocks.empty();
}

/// Rounds double, as Sobol' points are best in powers of two, but one must fit the time that is left.
Round Scheduler::round_after(int taken) const {
  const int wanted = settings_.samples_only_edges ? kMostRoundSamples
                                                  : std::clamp(taken, kFirstRoundSamples, kMostRoundSamples);
  const int size = std::min(
      {wanted, integrator_.largest_round(), std::max(settings_.samples, settings_.most_samples) - taken});
  if (!settings_.seconds) return {taken, size};
  const double affordable = taken == 0 ? 1 : (*settings_.seconds / elapsed() - 1) * taken;
  return {taken, static_cast<int>(std::clamp<double>(affordable, 1, std::max(size, 1)))};
}

void Scheduler::sample_round(const std::function<bool()>& pause, ProcessGroup* processes) {
  const std::span<Block> blocks = state_.blocks;
  const std::vector<size_t> starts = batch_starts(blocks, state_.round);
  const auto between = [&](size_t first, size_t end) {
    return blocks.subspan(starts[first], starts[end] - starts[first]);
  };
  const auto sample_here = [&](size_t first, size_t end) {
    parallel_for(end - first, 1, [&](size_t i) {
      const std::span<Block> batch = between(first + i, first + i + 1);
      if (batch.front().sampled == 0 && !pause()) add(batch, sampler_.sample(batch));
    });
  };
  const size_t batches = starts.size() - 1;
  if (processes == nullptr || processes->size() == 1) return sample_here(0, batches);

  // A tile is a run of batches: enough to keep a process's threads busy, and few enough to even out the load.
  constexpr size_t kTilesEach = 32, kBatchesForThread = 8, kMostBatches = 1024;
  const size_t length = std::min(
      std::max(batches / (kTilesEach * processes->size()), kBatchesForThread * thread_count()), kMostBatches);
  std::vector<std::pair<size_t, size_t>> tiles;
  for (size_t i = 0; i < batches; ++i) {
    if (blocks[starts[i]].sampled != 0) continue;
    if (tiles.empty() || tiles.back().second != i || i - tiles.back().first == length)
      tiles.emplace_back(i, i);
    ++tiles.back().second;
  }
  processes->share({.count = tiles.size(),
                    .do_here = [&](size_t i) { sample_here(tiles[i].first, tiles[i].second); },
                    .ask =
                        [&](size_t i) {
                          return BlockSampler::question_for(state_.round,
                                                            between(tiles[i].first, tiles[i].second));
                        },
                    .hear =
                        [&](size_t i, std::string_view answer) {
                          Unpacker sums(answer);
                          for (size_t k = tiles[i].first; k < tiles[i].second; ++k)
                            add(between(k, k + 1), sums.get_list<FilmPixel>());
                        },
                    .enough = pause});
}

void Scheduler::sample_round_remotely(const std::function<bool()>& pause) {
  // They are taken in order, but a checkpoint may come from batches of another size.
  const std::span<Block> blocks(std::ranges::find(state_.blocks, 0, &Block::sampled), state_.blocks.end());
  const std::vector<size_t> starts = batch_starts(blocks, state_.round, remote_->batch_rays());
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::span<Block> batch = blocks.subspan(starts[i], starts[i + 1] - starts[i]);
    if (pause()) return;
    remote_->sample(context_, settings_, batch, state_.round);
    mark_sampled(batch);
  }
}

void Scheduler::add(std::span<Block> batch, std::span<const FilmPixel> sums) {
  auto sum = sums.begin();
  for (const Block& block : batch) {
    for_each_pixel(block, settings_.size,
                   [&](Pixel pixel, uint64_t) { state_.film.at(pixel.x, pixel.y) += *sum++; });
  }
  mark_sampled(batch);
}

void Scheduler::mark_sampled(std::span<Block> batch) {
  size_t pixels = 0;
  for (Block& block : batch) {
    block.sampled = 1;
    pixels += pixel_count(block, settings_.size);
  }
  finished_ += pixels * state_.round.count;
  if (!progress_) return;
  const std::unique_lock lock(reporting_, std::try_to_lock);
  if (!lock) return;
  const double done = static_cast<double>(finished_) / static_cast<double>(planned_);
  progress_(std::min(std::max(done, settings_.seconds ? elapsed() / *settings_.seconds : 0), 1.0));
}

void Scheduler::end_round() {
  std::vector<Block>& blocks = state_.blocks;
  const bool centred = state_.round.centred != 0;
  const int taken = centred ? 0 : state_.round.first + state_.round.count;
  if (takes_only_centres(settings_) || (!centred && settings_.seconds && elapsed() >= *settings_.seconds)) {
    blocks.clear();
  } else if (centred) {
    keep_edges();
  } else if (settings_.noise_target > 0 && taken >= kFirstRoundSamples) {
    revise_blocks(taken);
  }
  std::erase_if(blocks, [&](const Block& block) { return block.needs <= taken; });
  for (Block& block : blocks) block.sampled = 0;
  state_.round = round_after(taken);
}

void Scheduler::keep_edges() {
  if (remote_ != nullptr) remote_->fetch(state_.film);
  keep_only_edges(state_.blocks, state_.film, settings_.exposure);
  if (remote_ != nullptr) remote_->load(state_.film);
}

void Scheduler::revise_blocks(int taken) {
  if (remote_ != nullptr) return remote_->revise(settings_, state_.blocks, taken);
  const FilmView film{state_.film.pixels.data(), settings_.size};
  parallel_for(state_.blocks.size(), 256,
               [&](size_t i) { revise_needs(state_.blocks[i], film, settings_, taken); });
}

void Scheduler::plan() {
  const Round round = state_.round;
  planned_ = finished_;
  for (const Block& block : state_.blocks) {
    // Few pixels turn out to be edges.
    const int samples = round.centred != 0 ? 2 : std::max(block.needs - round.first, round.count);
    planned_ += static_cast<size_t>(std::popcount(block.pixels)) * (samples - block.sampled * round.count);
  }
}

double Scheduler::elapsed() const {
  return state_.seconds + std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Film render_film(const RenderContext& context, Integrator& integrator, const RenderSettings& settings,
                 const ProgressSink& progress) {
  Scheduler scheduler(context, integrator, settings);
  scheduler.run(progress);
  return std::move(scheduler.state().film);
}

}  // namespace raywright
