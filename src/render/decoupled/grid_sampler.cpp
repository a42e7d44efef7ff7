#include "render/decoupled/grid_sampler.h"

#include <bit>
#include <numeric>

namespace raywright {
namespace {

/// Runs of points, which make squares: for the light that is usual on a catcher, and for sharing out paths.
constexpr size_t kNeighbourhood = 16, kQuad = 4;
constexpr int kMostMoreSamples = 128;

}  // namespace

GridSampler::GridSampler(ShadingGrid& grid, std::span<CameraTracer> tracers, const DecoupledEffort& effort,
                         LightEstimates& traced)
    : grid_(grid), tracers_(tracers), effort_(effort), traced_(traced) {
  const auto per_tile = static_cast<size_t>(square(grid.tile_side));
  // Only more paths need them afterwards.
  const bool keeps = effort.more_samples > 0;
  if (keeps) {
    reserve_to_fill(points_, grid.tiles.size() * per_tile);
    points_.resize(grid.tiles.size() * per_tile);
  }
  // Tiles go together until they fill a batch.
  parallel_chunks(grid.tiles.size(), std::max<size_t>(kBatchRays / (per_tile * effort.samples), 1),
                  [&](size_t begin, size_t end) {
                    const size_t count = (end - begin) * per_tile;
                    std::vector<Point> own(keeps ? 0 : count);
                    const std::span<Point> points =
                        keeps ? std::span(points_).subspan(begin * per_tile, count) : own;
                    look(std::span(grid.tiles).subspan(begin, end - begin), points);
                    trace(points, {0, effort.samples, 1}, [](size_t) { return true; });
                    estimate(points);
                  });
}

void GridSampler::look(std::span<const Pixel> tiles, std::span<Point> points) {
  std::vector<Pixel> places;
  for (const Pixel tile : tiles)
    list_square({tile.x * grid_.tile_side, tile.y * grid_.tile_side}, grid_.tile_side, places);
  const std::span<const VisibilitySample> samples =
      tracers_[thread_index()].look({grid_.view, places, {0, 1, 1}});
  for (size_t i = 0; i < points.size(); ++i) {
    // Its darkness would spread to the ground beside it.
    if (samples[i].under_rim) continue;
    points[i] = {places[i], static_cast<Sample::Seen>(samples[i].layer), samples[i].baseline};
    grid_.points.set(grid_.number_of(places[i]), samples[i]);
  }
}

void GridSampler::trace(std::span<Point> points, Round round, const std::function<bool(size_t)>& chosen) {
  std::vector<Pixel> places;
  std::vector<LightSum*> sums;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].seen == Sample::Seen::kBackground || !chosen(i)) continue;
    places.push_back(points[i].place);
    sums.push_back(&points[i].sum);
  }
  tracers_[thread_index()].sample(grid_.view, places, round, [&](size_t i) -> LightSum& { return *sums[i]; });
}

void GridSampler::estimate(std::span<const Point> points) {
  for (size_t first = 0; first < points.size(); first += kNeighbourhood) {
    const std::span<const Point> near = points.subspan(first, kNeighbourhood);
    LightSum caught;
    for (const Point& point : near) {
      if (point.seen != Sample::Seen::kShadowCatcher) continue;
      caught.light += point.sum.light;
      caught.unshadowed += point.sum.unshadowed;
      caught.count += point.sum.count;
    }
    for (const Point& point : near) {
      if (point.seen == Sample::Seen::kBackground) continue;
      traced_.set(grid_.number_of(point.place), point.seen == Sample::Seen::kSubject
                                                    ? point.sum.on_subject(point.baseline)
                                                    : point.sum.on_catcher(caught));
    }
  }
}

void GridSampler::finish(const LightEstimates& smoothed, float exposure) {
  // Against noise alone, paths would go as the root of the variance that is left. But noisy places are also
  // blurred most.
  constexpr float kPower = 0.65F;

  constexpr float kCatcherWeight = 4, kBlack = 0.01F;
  std::vector<float> needs(points_.size() / kQuad);
  parallel_for(needs.size(), 4096, [&](size_t quad) {
    float sum = 0;
    for (const Point& point : std::span(points_).subspan(quad * kQuad, kQuad)) {
      if (point.seen == Sample::Seen::kBackground) continue;
      const auto [light, variance] = smoothed[grid_.number_of(point.place)];
      // Roughly as a display shows it.
      const Color scale =
          point.seen == Sample::Seen::kSubject ? point.baseline * exposure : Color::all(kCatcherWeight);
      sum += variance * dot(scale, scale / (max(light, Color{}) * scale + Color::all(kBlack)));
    }
    needs[quad] = std::pow(sum / kQuad, kPower);
  });
  const std::vector<int> more = share_out(needs);
  constexpr size_t kPointsPerTask = 2048;
  parallel_chunks(points_.size(), kPointsPerTask, [&](size_t begin, size_t end) {
    const std::span<Point> points = std::span(points_).subspan(begin, end - begin);
    for (int count = effort_.samples; count <= kMostMoreSamples; count *= 2)
      trace(points, {count, count, 1}, [&](size_t i) { return more[(begin + i) / kQuad] == count; });
    estimate(points);
  });
}

std::vector<int> GridSampler::share_out(std::span<const float> needs) const {
  std::vector<int> more(needs.size());
  const auto first = static_cast<float>(effort_.samples);
  const auto spend = [&](float rate) {
    for (size_t i = 0; i < needs.size(); ++i) {
      const float wanted = std::min<float>(needs[i] * rate - first / 2, kMostMoreSamples);
      more[i] = wanted >= first ? static_cast<int>(std::bit_floor(static_cast<unsigned>(wanted))) : 0;
    }
    return static_cast<float>(std::accumulate(more.begin(), more.end(), size_t{0}));
  };
  // Past this rate, what noise is left cannot be seen.
  constexpr float kHighestRate = 8000;
  constexpr int kHalvings = 10;
  float low = 0, high = kHighestRate;
  for (int i = 0; i < kHalvings; ++i) {
    const float rate = (low + high) / 2;
    (spend(rate) > effort_.more_samples * static_cast<float>(needs.size()) ? high : low) = rate;
  }
  spend(low);
  return more;
}

}  // namespace raywright
