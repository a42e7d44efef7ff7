// Smoothing a light field, and reading it.
#include "base/parallel.h"
#include "kernel/texture.h"
#include "render/decoupled/light_field.h"

namespace raywright {
namespace {

Spot spot_of(const LightPoint& point) {
  return {point.seen, point.position, point.normal};
}

/// A weighted mean of independent estimates.
class LightMean {
 public:
  void add(const LightPoint& point, float weight) {
    light_ += point.light * weight;
    variance_ += point.variance * square(weight);
    weight_ += weight;
  }

  float weight() const { return weight_; }
  Color light() const { return light_ * (1 / weight_); }
  float variance() const { return variance_ / square(weight_); }

 private:
  Color light_;
  float variance_ = 0, weight_ = 0;
};

int floor_of(float x) {
  const auto whole = static_cast<int>(x);
  return whole - static_cast<int>(static_cast<float>(whole) > x);
}

}  // namespace

void LightField::for_each_point(const std::function<void(int, int)>& visit) const {
  const int side = kTileSide / effort_.stride;
  parallel_for(busy_tiles_.size(), 8, [&](size_t i) {
    const Pixel first{busy_tiles_[i].x * side - corner_.x, busy_tiles_[i].y * side - corner_.y};
    for (int y = first.y; y < first.y + side; ++y) {
      for (int x = first.x; x < first.x + side; ++x) {
        if (points_.at(x, y).seen != Sample::Seen::kBackground) visit(x, y);
      }
    }
  });
}

const LightPoint* LightField::kin_of(const Spot& spot) const {
  constexpr float kCloseKin = 0.6F, kFarOutside = 1e6F;
  const std::optional<View::Sighting> seen = view_.sight(spot.position, {});
  if (!seen || !(std::abs(seen->place.x) + std::abs(seen->place.y) < kFarOutside)) return nullptr;
  const Vec2f place = on_grid(seen->place);
  const Pixel nearest{floor_of(place.x + 0.5F), floor_of(place.y + 0.5F)};
  const int across = place.x > static_cast<float>(nearest.x) ? 1 : -1,
            down = place.y > static_cast<float>(nearest.y) ? 1 : -1;
  const float span = spacing_at(spot.position);
  for (int i = 0; i < 4; ++i) {
    const LightPoint* point = point_at(nearest.x + i % 2 * across, nearest.y + i / 2 * down);
    if (point != nullptr && point->kinship_with(spot, span) > kCloseKin) return point;
  }
  return nullptr;
}

LightField LightField::with_neighbours(std::span<const Pair> pairs) const {
  LightField blend = *this;
  for_each_point([&](int x, int y) {
    LightPoint& point = blend.points_.at(x, y);
    LightMean mean;
    mean.add(point, 1);
    for (const Pair& pair : pairs) {
      const LightPoint* before = pair.before->kin_of(spot_of(point));
      const LightPoint* after = before != nullptr ? pair.after->kin_of(spot_of(point)) : nullptr;
      if (after == nullptr) continue;
      mean.add(*before, pair.weight);
      mean.add(*after, pair.weight);
    }
    point.light = mean.light();
    point.variance = mean.variance();
  });
  return blend;
}

void LightField::smooth(int passes) {
  constexpr std::array<Pixel, 4> kWays{{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  constexpr float kTolerance = 10;
  Image<LightPoint> next = points_;
  for (int pass = 0, step = 1; pass < passes; ++pass, step *= 2) {
    for_each_point([&](int x, int y) {
      const LightPoint& own = points_.at(x, y);
      const Spot spot = spot_of(own);
      const float span = spacing_at(own.position) * std::sqrt(static_cast<float>(step));
      LightMean mean;
      mean.add(own, 1);
      for (const Pixel way : kWays) {
        const LightPoint* one = point_at(x + way.x * step, y + way.y * step);
        const LightPoint* other = point_at(x - way.x * step, y - way.y * step);
        if (one == nullptr || other == nullptr) continue;
        const float share = way.x != 0 && way.y != 0 ? 0.4F : 0.63F;
        const float kin_one = one->kinship_with(spot, span), kin_other = other->kinship_with(spot, span);
        // A difference that noise does not explain is detail. At first too little is known of the noise.
        const auto trust = [&](float difference, float variance) {
          const float explained = kTolerance * variance + 1e-12F;
          return pass == 0 ? share : share * square(explained / (explained + square(difference)));
        };
        // Two opposite points leave an even slope as it is, however steep.
        const float both = std::min(kin_one, kin_other);
        const float paired = both * trust(luminance((one->light + other->light) * 0.5F - own.light),
                                          own.variance + (one->variance + other->variance) / 4);
        mean.add(*one, paired);
        mean.add(*other, paired);
        if (kin_one == kin_other) continue;
        const LightPoint& closer = kin_one > kin_other ? *one : *other;
        mean.add(closer, std::abs(kin_one - kin_other) *
                             trust(luminance(closer.light - own.light), own.variance + closer.variance));
      }
      next.at(x, y).light = mean.light();
      next.at(x, y).variance = mean.variance();
    });
    std::swap(points_, next);
  }
}

Rgba LightField::faint_at(Vec2f place) const {
  const auto between = [](float pixels, int count) {
    return PixelPair::clamped(pixels / static_cast<float>(count * kTileSide), count);
  };
  return bilinear(between(place.x, faint_.size.width), between(place.y, faint_.size.height),
                  [&](int x, int y) { return faint_.at(x, y); });
}

Color LightField::light_at(const Spot& spot, Vec2f place) const {
  if (spot.seen == Sample::Seen::kSubject) return light_from_grid(spot, place);
  if (spot.seen == Sample::Seen::kBackground) return Color::all(1);
  const Rgba faint = faint_at(place);
  return faint.alpha > 0 ? mix(faint.color, light_from_grid(spot, place), faint.alpha) : faint.color;
}

Color LightField::light_from_grid(const Spot& spot, Vec2f place) const {
  constexpr float kEnoughKin = 0.05F;
  const Vec2f at = on_grid(place);
  const Pixel first{floor_of(at.x), floor_of(at.y)};
  const float span = spacing_at(spot.position);
  const auto offset = [&](int x, int y) {
    return Vec2f{std::abs(at.x - static_cast<float>(x)), std::abs(at.y - static_cast<float>(y))};
  };
  LightMean mean;
  for (int i = 0; i < 4; ++i) {
    const int x = first.x + i % 2, y = first.y + i / 2;
    const float nearness = (1 - offset(x, y).x) * (1 - offset(x, y).y);
    if (const LightPoint* point = point_at(x, y); point != nullptr && nearness > 0)
      mean.add(*point, nearness * point->kinship_with(spot, span));
  }
  if (mean.weight() > kEnoughKin) return mean.light();

  // A thin face may have no point of its own here. Then those that are most like it stand in.
  mean = {};
  for (int y = first.y - 2; y <= first.y + 3; ++y) {
    for (int x = first.x - 2; x <= first.x + 3; ++x) {
      const LightPoint* point = point_at(x, y);
      if (point == nullptr || point->seen == Sample::Seen::kBackground) continue;
      const Vec3f apart = (point->position - spot.position) * (1 / span);
      const float unlikeness = 1 + 60 * (1 - dot(point->normal, spot.normal)) +
                               square(dot(apart, spot.normal)) + dot(apart, apart) / 8;
      mean.add(*point, (point->seen == spot.seen ? 1 : 1e-9F) / square(square(std::min(unlikeness, 1e3F))));
    }
  }
  return mean.weight() > 0 ? mean.light() : Color::all(1);
}

}  // namespace raywright
