#include "render/block_sampler.h"

#include "base/packing.h"
#include "base/parallel.h"
#include "render/background.h"

namespace raywright {

/// One thread's share of the work.
class BlockSampler::Worker {
 public:
  Worker(const RenderContext& context, Integrator& integrator, const RenderSettings& settings)
      : context_(context), settings_(settings), state_(integrator.make_state()) {}

  std::span<const FilmPixel> sample(std::span<const Block> blocks, Round round) {
    pixels_.clear();
    for (const Block& block : blocks)
      for_each_pixel(block, settings_.size, [&](Pixel pixel, uint64_t) { pixels_.push_back(pixel); });
    CameraRayGenerator{context_.view, pixels_, round, settings_.seed, settings_.pixel_filter()}.aim(
        rays_, samplers_);
    samples_.assign(rays_.size(), {});
    state_->shade({rays_, samplers_}, samples_);

    sums_.clear();
    size_t first = 0;
    for (const Pixel pixel : pixels_) {
      sums_.push_back(sum_of_samples(context_.tracing.world, context_.backdrop, settings_, pixel.y,
                                     std::span(samples_).subspan(first, round.count),
                                     [&](uint32_t i) { return rays_[first + i].direction; }));
      first += round.count;
    }
    return sums_;
  }

 private:
  const RenderContext& context_;
  const RenderSettings& settings_;
  std::unique_ptr<IntegratorState> state_;
  std::vector<Pixel> pixels_;
  std::vector<Sampler> samplers_;
  std::vector<Ray> rays_;
  std::vector<Sample> samples_;
  std::vector<FilmPixel> sums_;
};

std::vector<size_t> batch_starts(std::span<const Block> blocks, Round round, int batch_rays) {
  std::vector<size_t> starts;
  int rays = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const int more = std::popcount(blocks[i].pixels) * round.count;
    if (i == 0 || rays + more > batch_rays) {
      starts.push_back(i);
      rays = 0;
    }
    rays += more;
  }
  starts.push_back(blocks.size());
  return starts;
}

BlockSampler::BlockSampler(const RenderContext& context, Integrator& integrator,
                           const RenderSettings& settings)
    : context_(context), integrator_(integrator), settings_(settings) {}

BlockSampler::~BlockSampler() = default;

void BlockSampler::begin(Round round) {
  if (round_ == round) return;
  integrator_.begin_round(round);
  round_ = round;
  while (std::ssize(workers_) < thread_count())
    workers_.push_back(std::make_unique<Worker>(context_, integrator_, settings_));
}

std::span<const FilmPixel> BlockSampler::sample(std::span<const Block> batch) {
  return workers_[thread_index()]->sample(batch, *round_);
}

std::string BlockSampler::question_for(Round round, std::span<const Block> blocks) {
  return Packer().put(round).put_list(blocks).bytes;
}

std::string BlockSampler::answer(std::string_view question) {
  Unpacker asked(question);
  begin(asked.get<Round>());
  const std::vector<Block> blocks = asked.get_list<Block>();
  const std::vector<size_t> starts = batch_starts(blocks, *round_);
  std::vector<Packer> batches(starts.size() - 1);
  parallel_for(batches.size(), 1, [&](size_t i) {
    batches[i].put_list(sample(std::span(blocks).subspan(starts[i], starts[i + 1] - starts[i])));
  });
  std::string all;
  for (const Packer& batch : batches) all += batch.bytes;
  return all;
}

}  // namespace raywright
