// Reading a shading cache: for its own frame's picture, and for other frames.
#include "image/bilinear.h"
#include "render/decoupled/shading_cache.h"

namespace raywright {

std::optional<LightEstimate> ShadingCache::reproject(const ShadingPoint& shading_point) const {
  const std::optional<View::Projected> seen = grid_->view.project(shading_point.position, {});
  const std::optional<ShadingGrid::Between> place = seen ? grid_->between(seen->place) : std::nullopt;
  if (!place) return std::nullopt;
  LightMean mean;
  grid_->for_each_similar(shading_point, *place,
                          [&](size_t point, float weight) { mean.add(traced_[point], weight); });
  constexpr float kLeastSimilarity = 0.02F;
  return mean.weight() > kLeastSimilarity ? std::optional(mean.estimate()) : std::nullopt;
}

LightEstimate ShadingCache::with_reprojection(size_t point, std::span<const Pair> pairs) const {
  const ShadingPoint shading_point = grid_->points[point];
  const LightEstimate own = traced_[point];
  if (shading_point.is(Sample::Seen::kBackground)) return own;
  LightMean mean;
  mean.add(own, 1);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const std::optional<LightEstimate> before = pairs[i].before.reproject(shading_point),
                                       after = pairs[i].after.reproject(shading_point);
    if (before && after) {
      const float weight = i == 0 ? 0.85F : 0.5F;
      mean.add(*before, weight);
      mean.add(*after, weight);
      continue;
    }
    // One frame alone brings the light's change with it, so it counts for little.
    if (const std::optional<LightEstimate>& lone = before ? before : after; lone && i == 0) {
      const Color change = lone->light - own.light;
      mean.add(*lone, 0.3F * edge_stopping_weight(dot(change, change), 10 * (own.variance + lone->variance)));
    }
    break;
  }
  return mean.estimate();
}

LightEstimates ShadingCache::denoised(std::span<const Pair> pairs) const {
  const auto filtered = [&](const LightEstimates& noisy) {
    LightEstimates smooth = filter_->smoothed(noisy);
    if (effort_.is_thorough) smooth = filter_->refined(noisy, smooth);
    return smooth;
  };
  if (pairs.empty()) return filtered(traced_);
  LightEstimates blend(grid_->count());
  grid_->for_each_row([&](size_t first) {
    for (size_t point = first; point < first + grid_->tile_side; ++point)
      blend.set(point, with_reprojection(point, pairs));
  });
  return filtered(blend);
}

Rgba ShadingCache::faint_at(Vec2f place) const {
  const auto between = [](float pixels, int count) {
    return PixelPair::clamped(pixels / static_cast<float>(count * kTileSide), count);
  };
  return bilinear(between(place.x, faint_.size.width), between(place.y, faint_.size.height),
                  [&](int x, int y) { return faint_.at(x, y); });
}

ShadingCache::Lookup ShadingCache::light_at(const LightEstimates& lighting, const VisibilitySample& sample,
                                            Vec2f place) const {
  if (sample.is(Sample::Seen::kSubject)) return light_from_grid(lighting, sample, place);
  if (sample.is(Sample::Seen::kBackground)) return {Color::all(1)};
  const Rgba faint = faint_at(place);
  if (faint.alpha == 0) return {faint.color};
  const auto [light, is_miss] = light_from_grid(lighting, sample, place);
  return {mix(faint.color, light, faint.alpha), is_miss || sample.under_rim};
}

ShadingCache::Lookup ShadingCache::light_from_grid(const LightEstimates& lighting,
                                                   const ShadingPoint& shading_point, Vec2f place) const {
  constexpr float kEnoughSimilarity = 0.15F, kMostPixels = 3;
  const std::optional<ShadingGrid::Between> between =
      grid_->between(place * (1 / static_cast<float>(effort_.stride)));
  if (!between) return {Color::all(1), true};
  LightMean mean;
  Vec3f offset{};
  grid_->for_each_similar(shading_point, *between, [&](size_t point, float weight) {
    mean.add(lighting[point], weight);
    offset += (grid_->points[point].position - shading_point.position) * weight;
  });
  if (!(mean.weight() > kEnoughSimilarity))
    return light_of_most_similar(lighting, shading_point, between->first);
  // On a face that is seen edge on, the next point may be a long way off.
  return {mean.light(), dot(offset, offset) > square(kMostPixels * mean.weight() *
                                                     pixel_at(grid_->view, shading_point.position))};
}

/// A thin face may have no point of its own. Then those that are most like it stand in.
ShadingCache::Lookup ShadingCache::light_of_most_similar(const LightEstimates& lighting,
                                                         const ShadingPoint& shading_point,
                                                         size_t near) const {
  constexpr float kMostDifference = 2;
  const float closeness = 1 / pixel_at(grid_->view, shading_point.position);
  LightMean mean;
  float least = kInfinity;
  for (int y = -2; y <= 3; ++y) {
    for (int x = -2; x <= 3; ++x) {
      const size_t point = near + grid_->step({x, y});
      const ShadingPoint other = grid_->points[point];
      if (other.layer != shading_point.layer) continue;
      const Vec3f apart = (other.position - shading_point.position) * closeness;
      const float difference = 1 + 60 * (1 - dot(other.normal, shading_point.normal)) +
                               square(dot(apart, shading_point.normal)) + dot(apart, apart) / 8;
      least = std::min(least, difference);
      mean.add(lighting[point], 1 / square(square(std::min(difference, 1e3F))));
    }
  }
  return {mean.weight() > 0 ? mean.light() : Color::all(1), least > kMostDifference};
}

}  // namespace raywright
