// Reading a light field: for its own frame's picture, and for other frames.
#include "image/bilinear.h"
#include "render/decoupled/light_field.h"

namespace raywright {

std::optional<LightEstimate> LightField::lend(const Site& site) const {
  const std::optional<View::Sighting> seen = grid_->view.sight(site.position, {});
  const std::optional<LightGrid::Between> place = seen ? grid_->between(seen->place) : std::nullopt;
  if (!place) return std::nullopt;
  LightMean mean;
  grid_->for_each_kin(site, *place, [&](size_t point, float weight) { mean.add(traced_[point], weight); });
  constexpr float kLeastKin = 0.02F;
  return mean.weight() > kLeastKin ? std::optional(mean.estimate()) : std::nullopt;
}

LightEstimate LightField::with_loans(size_t point, std::span<const Pair> pairs) const {
  const Site site = grid_->sites[point];
  const LightEstimate own = traced_[point];
  if (site.is(Sample::Seen::kBackground)) return own;
  LightMean mean;
  mean.add(own, 1);
  for (size_t i = 0; i < pairs.size(); ++i) {
    const std::optional<LightEstimate> before = pairs[i].before.lend(site), after = pairs[i].after.lend(site);
    if (before && after) {
      const float weight = i == 0 ? 0.85F : 0.5F;
      mean.add(*before, weight);
      mean.add(*after, weight);
      continue;
    }
    // One frame alone brings the light's change with it, so it counts for little.
    if (const std::optional<LightEstimate>& lone = before ? before : after; lone && i == 0) {
      const Color change = lone->light - own.light;
      mean.add(*lone, 0.3F * trust(dot(change, change), 10 * (own.variance + lone->variance)));
    }
    break;
  }
  return mean.estimate();
}

Lighting LightField::settled(std::span<const Pair> pairs) const {
  if (pairs.empty()) return filter_->smoothed(traced_);
  Lighting blend(grid_->count());
  grid_->for_each_row([&](size_t first) {
    for (size_t point = first; point < first + grid_->tile_side; ++point)
      blend.set(point, with_loans(point, pairs));
  });
  Lighting smooth = filter_->smoothed(blend);
  if (effort_.is_thorough) smooth = filter_->refined(blend, smooth);
  return smooth;
}

Rgba LightField::faint_at(Vec2f place) const {
  const auto between = [](float pixels, int count) {
    return PixelPair::clamped(pixels / static_cast<float>(count * kTileSide), count);
  };
  return bilinear(between(place.x, faint_.size.width), between(place.y, faint_.size.height),
                  [&](int x, int y) { return faint_.at(x, y); });
}

LightField::Reading LightField::light_at(const Lighting& lighting, const Spot& spot, Vec2f place) const {
  if (spot.is(Sample::Seen::kSubject)) return light_from_grid(lighting, spot, place);
  if (spot.is(Sample::Seen::kBackground)) return {Color::all(1)};
  const Rgba faint = faint_at(place);
  if (faint.alpha == 0) return {faint.color};
  const auto [light, stray] = light_from_grid(lighting, spot, place);
  return {mix(faint.color, light, faint.alpha), stray || spot.sheltered};
}

LightField::Reading LightField::light_from_grid(const Lighting& lighting, const Site& site,
                                                Vec2f place) const {
  constexpr float kEnoughKin = 0.15F, kMostPixels = 3;
  const std::optional<LightGrid::Between> between =
      grid_->between(place * (1 / static_cast<float>(effort_.stride)));
  if (!between) return {Color::all(1), true};
  LightMean mean;
  Vec3f offset{};
  grid_->for_each_kin(site, *between, [&](size_t point, float weight) {
    mean.add(lighting[point], weight);
    offset += (grid_->sites[point].position - site.position) * weight;
  });
  if (!(mean.weight() > kEnoughKin)) return light_of_likest(lighting, site, between->first);
  // On a face that is seen edge on, the next point may be a long way off.
  return {mean.light(),
          dot(offset, offset) > square(kMostPixels * mean.weight() * pixel_at(grid_->view, site.position))};
}

/// A thin face may have no point of its own. Then those that are most like it stand in.
LightField::Reading LightField::light_of_likest(const Lighting& lighting, const Site& site,
                                                size_t near) const {
  constexpr float kMostUnlikeness = 2;
  const float closeness = 1 / pixel_at(grid_->view, site.position);
  LightMean mean;
  float least = kInfinity;
  for (int y = -2; y <= 3; ++y) {
    for (int x = -2; x <= 3; ++x) {
      const size_t point = near + grid_->step({x, y});
      const Site other = grid_->sites[point];
      if (other.layer != site.layer) continue;
      const Vec3f apart = (other.position - site.position) * closeness;
      const float unlikeness = 1 + 60 * (1 - dot(other.normal, site.normal)) +
                               square(dot(apart, site.normal)) + dot(apart, apart) / 8;
      least = std::min(least, unlikeness);
      mean.add(lighting[point], 1 / square(square(std::min(unlikeness, 1e3F))));
    }
  }
  return {mean.weight() > 0 ? mean.light() : Color::all(1), least > kMostUnlikeness};
}

}  // namespace raywright
