// Tracing a light field's paths.
#include "render/decoupled/light_field.h"

#include "render/decoupled/survey.h"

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

LightField::LightField(const Shot& shot, const RenderSettings& settings, uint32_t seed)
    : effort_(DecoupledEffort::of(settings)),
      busy_({(settings.size.width + kTileSide - 1) / kTileSide,
             (settings.size.height + kTileSide - 1) / kTileSide}),
      faint_(busy_.size) {
  std::vector<Scout> scouts;
  scouts.reserve(thread_count());
  for (int i = 0; i < thread_count(); ++i) scouts.emplace_back(shot, settings, seed);
  grid_.emplace(coarser(shot.view, effort_.stride), kTileSide / effort_.stride,
                find_busy_tiles(shot.view, scouts));
  traced_ = Lighting(grid_->count());
  Survey survey(*grid_, scouts, effort_, traced_);
  filter_.emplace(*grid_, effort_.smoothing_passes);
  if (effort_.more_samples > 0) survey.finish(filter_->smoothed(traced_), settings.exposure);
}

std::vector<Pixel> LightField::find_busy_tiles(const View& view, std::span<Scout> scouts) {
  const Size tiles = busy_.size;
  Image<uint8_t> has_subject(tiles);
  Image<LightSum> sums(tiles);
  parallel_for(tiles.height, 1, [&](size_t row) {
    Scout& scout = scouts[thread_index()];
    std::vector<Pixel> plain, pixels;
    for (Pixel tile{0, static_cast<int>(row)}; tile.x < tiles.width; ++tile.x) {
      pixels.clear();
      list_square({tile.x * kTileSide, tile.y * kTileSide}, kTileSide, pixels);
      has_subject.at(tile.x, tile.y) = static_cast<uint8_t>(scout.sees_subject({view, pixels, {0, 1, 1}}));
      if (has_subject.at(tile.x, tile.y) == 0) plain.push_back(tile);
    }
    scout.sample(coarser(view, kTileSide), plain, {0, effort_.backdrop_samples},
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
