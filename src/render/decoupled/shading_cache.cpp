// Tracing a shading cache's paths.
#include "render/decoupled/shading_cache.h"

#include "render/decoupled/grid_sampler.h"

namespace raywright {
namespace {

/// A shadow fainter than this has no detail to lose.
constexpr float kFaintShadow = 0.05F;

/// A view whose pixels are `factor` times as wide, from the same corner.
View coarser(View view, int factor) {
  view.pixel *= static_cast<float>(factor);
  view.middle = view.middle * (1 / static_cast<float>(factor));
  return view;
}

template <typename Value, typename Visit>
void for_each_around(const Image<Value>& image, int x, int y, const Visit& visit) {
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.size.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.size.width - 1); ++column)
      visit(image.at(column, row), (column == x ? 2.0F : 1.0F) * (row == y ? 2.0F : 1.0F));
  }
}

}  // namespace

ShadingCache::ShadingCache(const RenderContext& context, const RenderSettings& settings, uint32_t seed)
    : effort_(DecoupledEffort::of(settings)),
      busy_({(settings.size.width + kTileSide - 1) / kTileSide,
             (settings.size.height + kTileSide - 1) / kTileSide}),
      faint_(busy_.size) {
  std::vector<CameraTracer> tracers;
  tracers.reserve(thread_count());
  for (int i = 0; i < thread_count(); ++i) tracers.emplace_back(context, settings, seed);
  grid_.emplace(coarser(context.view, effort_.stride), kTileSide / effort_.stride,
                find_busy_tiles(context.view, tracers));
  traced_ = LightEstimates(grid_->count());
  GridSampler sampler(*grid_, tracers, effort_, traced_);
  filter_.emplace(*grid_, effort_.smoothing_passes);
  if (effort_.more_samples > 0) sampler.finish(filter_->smoothed(traced_), settings.exposure);
}

std::vector<Pixel> ShadingCache::find_busy_tiles(const View& view, std::span<CameraTracer> tracers) {
  const Size tiles = busy_.size;
  Image<uint8_t> has_subject(tiles);
  Image<LightSum> sums(tiles);
  parallel_for(tiles.height, 1, [&](size_t row) {
    CameraTracer& tracer = tracers[thread_index()];
    std::vector<Pixel> plain, pixels;
    for (Pixel tile{0, static_cast<int>(row)}; tile.x < tiles.width; ++tile.x) {
      pixels.clear();
      list_square({tile.x * kTileSide, tile.y * kTileSide}, kTileSide, pixels);
      has_subject.at(tile.x, tile.y) = static_cast<uint8_t>(tracer.sees_subject({view, pixels, {0, 1, 1}}));
      if (has_subject.at(tile.x, tile.y) == 0) plain.push_back(tile);
    }
    tracer.sample(coarser(view, kTileSide), plain, {0, effort_.backdrop_samples},
                  [&](size_t i) -> LightSum& { return sums.at(plain[i].x, plain[i].y); });
  });
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x) {
      LightSum around;
      bool detailed = false;
      for_each_around(has_subject, x, y,
                      [&](uint8_t subject, float) { detailed = detailed || subject != 0; });
      for_each_around(sums, x, y, [&](const LightSum& sum, float weight) {
        around.light += sum.light * weight;
        around.unshadowed += sum.unshadowed * weight;
      });
      detailed = detailed || std::abs(1 - luminance(around.share_left())) > kFaintShadow;
      faint_.at(x, y) = {around.share_left(), static_cast<float>(detailed)};
    }
  }
  std::vector<Pixel> busy_tiles;
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x) {
      for_each_around(faint_, x, y,
                      [&](const Rgba& tile, float) { busy_.at(x, y) |= static_cast<uint8_t>(tile.alpha); });
      if (is_busy(x, y)) busy_tiles.push_back({x, y});
    }
  }
  return busy_tiles;
}

}  // namespace raywright
