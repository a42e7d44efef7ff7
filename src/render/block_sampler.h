// Taking a round of samples in blocks of pixels.
#pragma once

#include <bit>

#include "render/aiming.h"

namespace raywright {

/// With one sample a pixel, a block is one packet of camera rays.
inline constexpr int kBlockSide = 8;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;

/// Checkpoints hold these as they are.
struct Block {
  Pixel corner;
  /// How many samples each of its pixels is expected to take in all.
  int needs = 0;
  /// 1 once it has had the current round's.
  int sampled = 0;
  /// One bit for each pixel that is to be sampled, in Morton order.
  uint64_t pixels = ~uint64_t{0};
};

/// In Morton order, so that every run of them is compact. Also passes the pixel's bit.
template <typename Visit>
void for_each_pixel(const Block& block, Size size, const Visit& visit) {
  const auto even_bits = [](int i) { return (i & 1) | (i >> 1 & 2) | (i >> 2 & 4); };
  for (uint64_t left = block.pixels; left != 0; left &= left - 1) {
    const int i = std::countr_zero(left);
    const Pixel pixel{block.corner.x + even_bits(i), block.corner.y + even_bits(i >> 1)};
    if (pixel.x < size.width && pixel.y < size.height) visit(pixel, uint64_t{1} << i);
  }
}

/// Where each batch of blocks starts, and then where the last one ends. The order in which a sample's light
/// is summed depends on its batch, so every process must make the same ones. Those of a run of whole batches
/// are.
std::vector<size_t> batch_starts(std::span<const Block> blocks, Round round);

/// What is behind a pixel, along one of its rays.
Color background_of(const World& world, const std::optional<Backdrop>& backdrop,
                    const RenderSettings& settings, int row, Vec3f direction);

class BlockSampler {
 public:
  /// All three must outlive this.
  BlockSampler(const Shot& shot, Method& method, const RenderSettings& settings);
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

  Method& method_;
  std::optional<Round> round_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace raywright
