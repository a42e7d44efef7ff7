// Taking a round of samples in blocks of pixels.
#pragma once

#include "render/block.h"
#include "render/integrator.h"

namespace raywright {

/// Where each batch of blocks starts, and then where the last one ends. The order in which a sample's light
/// is summed depends on its batch, so every process must make the same ones. Those of a run of whole batches
/// are.
std::vector<size_t> batch_starts(std::span<const Block> blocks, Round round, int batch_rays = kBatchRays);

class BlockSampler {
 public:
  /// All three must outlive this.
  BlockSampler(const RenderContext& context, Integrator& integrator, const RenderSettings& settings);
  BlockSampler(const BlockSampler&) = delete;
  BlockSampler& operator=(const BlockSampler&) = delete;
  ~BlockSampler();

  /// Before a round's batches. Does nothing the second time.
  void begin(Round round);

  /// The sums for each pixel of one batch in turn, good until the calling thread's next call.
  std::span<const FilmPixel> sample(std::span<const Block> batch);

  /// For another process: from a run of whole batches, as `question_for` words it, to all their sums.
  static std::string question_for(Round round, std::span<const Block> blocks);
  std::string answer(std::string_view question);

 private:
  class Worker;

  const RenderContext& context_;
  Integrator& integrator_;
  const RenderSettings& settings_;
  std::optional<Round> round_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace raywright
