// Tracing a light field's paths.
#include "render/decoupled/light_field.h"

#include "base/parallel.h"
#include "render/methods/path.h"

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

/// In blocks of eight by eight, which make packets.
void list_square(Pixel corner, int side, std::vector<Pixel>& pixels) {
  pixels.clear();
  for (int i = 0; i < side * side; ++i)
    pixels.push_back(
        {corner.x + i / 64 % (side / 8) * 8 + i % 8, corner.y + i / 64 / (side / 8) * 8 + i / 8 % 8});
}

template <typename Value, typename Visit>
void for_each_around(const Image<Value>& image, int x, int y, const Visit& visit) {
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.size.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.size.width - 1); ++column)
      visit(image.at(column, row), (column == x ? 2.0F : 1.0F) * (row == y ? 2.0F : 1.0F));
  }
}

/// Sums of samples.
struct LightSum {
  Color light, unshadowed;
  /// Of the luminances of those two.
  float light_squared = 0, unshadowed_squared = 0, product = 0;
  float count = 0;

  void add(const Sample& sample) {
    light += sample.light;
    unshadowed += sample.unshadowed;
    light_squared += square(luminance(sample.light));
    unshadowed_squared += square(luminance(sample.unshadowed));
    product += luminance(sample.light) * luminance(sample.unshadowed);
    count += 1;
  }

  Color share_left() const { return min_component(unshadowed) > 0 ? light / unshadowed : Color::all(1); }

  LightPoint point_for(const Spot& spot) const {
    LightPoint point{spot.position, spot.normal, light / (spot.tint * count), 0, spot.seen};
    if (spot.seen == Sample::Seen::kSubject) {
      point.variance =
          (light_squared - square(luminance(light)) / count) / square(count * luminance(spot.tint));
    } else {
      point.light = share_left();
      const float left = luminance(point.light);
      point.variance = (light_squared - 2 * left * product + square(left) * unshadowed_squared) /
                       square(luminance(unshadowed));
    }
    point.variance = std::max(0.0F, point.variance);
    return point;
  }
};

}  // namespace

class LightField::Worker {
 public:
  Worker(const Shot& shot, const RenderSettings& settings, uint32_t seed)
      : spotter(shot),
        seed_(seed),
        tracer_(std::make_unique<PathTracer>(shot.tracing, PathOptions::of(settings))) {}

  /// Adds a round's samples of each pixel to `sum_for(its place in the list)`.
  void sample(const View& view, std::span<const Pixel> list, Round round,
              const std::function<LightSum&(size_t)>& sum_for) {
    const size_t per_batch = kBatchRays / round.count;
    for (size_t first = 0; first < list.size(); first += per_batch) {
      const std::span<const Pixel> batch = list.subspan(first, std::min(per_batch, list.size() - first));
      const CameraRays camera = spotter.aim({view, batch, round, seed_, true, true});
      samples_.assign(camera.rays.size(), {});
      tracer_->shade(camera, samples_);
      for (size_t i = 0; i < batch.size(); ++i) {
        LightSum& sum = sum_for(first + i);
        for (const Sample& one : std::span(samples_).subspan(i * round.count, round.count)) sum.add(one);
      }
    }
  }

  Spotter spotter;
  std::vector<Pixel> pixels;

 private:
  uint32_t seed_;
  std::unique_ptr<PathTracer> tracer_;
  std::vector<Sample> samples_;
};

LightField::LightField(const Shot& shot, const RenderSettings& settings, uint32_t seed)
    : view_(shot.view),
      effort_(*settings.decoupled),
      busy_(
          {(view_.size.width + kTileSide - 1) / kTileSide, (view_.size.height + kTileSide - 1) / kTileSide}),
      faint_(busy_.size) {
  std::vector<Worker> workers;
  workers.reserve(thread_count());
  for (int i = 0; i < thread_count(); ++i) workers.emplace_back(shot, settings, seed);
  find_busy_tiles(workers);
  light_points(workers);
}

void LightField::find_busy_tiles(std::vector<Worker>& workers) {
  const Size tiles = busy_.size;
  Image<uint8_t> has_subject(tiles);
  Image<LightSum> sums(tiles);
  parallel_for(tiles.height, 1, [&](size_t row) {
    Worker& worker = workers[thread_index()];
    std::vector<Pixel> plain;
    for (Pixel tile{0, static_cast<int>(row)}; tile.x < tiles.width; ++tile.x) {
      list_square({tile.x * kTileSide, tile.y * kTileSide}, kTileSide, worker.pixels);
      has_subject.at(tile.x, tile.y) =
          static_cast<uint8_t>(worker.spotter.sees_subject({view_, worker.pixels, {0, 1, 1}}));
      if (has_subject.at(tile.x, tile.y) == 0) plain.push_back(tile);
    }
    worker.sample(coarser(view_, kTileSide), plain, {0, effort_.backdrop_samples},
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
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x) {
      for_each_around(faint_, x, y,
                      [&](const Rgba& tile, float) { busy_.at(x, y) |= static_cast<uint8_t>(tile.alpha); });
      if (is_busy(x, y)) busy_tiles_.push_back({x, y});
    }
  }
}

void LightField::light_points(std::vector<Worker>& workers) {
  if (busy_tiles_.empty()) return;
  const int side = kTileSide / effort_.stride;
  const auto [left, right] = std::ranges::minmax(busy_tiles_, {}, &Pixel::x);
  corner_ = {left.x * side, busy_tiles_.front().y * side};
  points_ =
      Image<LightPoint>({(right.x + 1) * side - corner_.x, (busy_tiles_.back().y + 1) * side - corner_.y});
  const View view = coarser(view_, effort_.stride);
  // Tiles go together until they fill a batch.
  const size_t together = std::max(kBatchRays / (side * side * effort_.samples), 1);
  parallel_chunks(busy_tiles_.size(), together, [&](size_t begin, size_t end) {
    Worker& worker = workers[thread_index()];
    std::vector<Pixel> places;
    for (const Pixel tile : std::span(busy_tiles_).subspan(begin, end - begin)) {
      list_square({tile.x * side, tile.y * side}, side, worker.pixels);
      places.insert(places.end(), worker.pixels.begin(), worker.pixels.end());
    }
    const std::span<const Spot> spots = worker.spotter.look({view, places, {0, 1, 1}});
    std::vector<LightSum> sums(places.size());
    const auto sample = [&](Round round, const auto& wanted) {
      std::vector<uint32_t> numbers;
      worker.pixels.clear();
      for (uint32_t i = 0; i < places.size(); ++i) {
        if (!wanted(i)) continue;
        numbers.push_back(i);
        worker.pixels.push_back(places[i]);
      }
      worker.sample(view, worker.pixels, round, [&](size_t i) -> LightSum& { return sums[numbers[i]]; });
    };
    sample({0, effort_.samples, 1}, [&](uint32_t i) { return spots[i].seen != Sample::Seen::kBackground; });

    // Each run of sixteen points speaks for all of them, as their noise is known far better than each one's.
    constexpr size_t kRun = 16;
    std::vector<float> noise(places.size() / kRun);
    for (size_t i = 0; i < places.size(); ++i) {
      const LightPoint point = sums[i].point_for(spots[i]);
      // As a display shows it.
      if (sums[i].count > 0)
        noise[i / kRun] +=
            point.variance * luminance(spots[i].tint) / (4 * luminance(point.light) + 0.1F) / kRun;
    }
    for (int taken = effort_.samples; taken < effort_.most_samples; taken *= 2) {
      const float tolerated =
          square(effort_.noise_target) * static_cast<float>(taken) / static_cast<float>(effort_.samples);
      sample({taken, taken, 1}, [&](uint32_t i) { return sums[i].count > 0 && noise[i / kRun] > tolerated; });
    }
    for (size_t i = 0; i < places.size(); ++i) {
      if (sums[i].count > 0)
        points_.at(places[i].x - corner_.x, places[i].y - corner_.y) = sums[i].point_for(spots[i]);
    }
  });
}

}  // namespace raywright
