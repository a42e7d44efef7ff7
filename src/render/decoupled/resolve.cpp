#include "render/decoupled/resolve.h"

#include "render/background.h"
#include "render/decoupled/cache_misses.h"

namespace raywright {
namespace {

/// A pixel's layers, or their sums.
struct Layers {
  Color subject{};
  float coverage = 0;
  /// The share of the background's light that is left, where the subject does not cover it.
  Color left{};

  Layers operator+(const Layers& other) const {
    return {subject + other.subject, coverage + other.coverage, left + other.left};
  }
  Layers operator*(float weight) const { return {subject * weight, coverage * weight, left * weight}; }

  /// Roughly as a display shows it. The subject's outline counts whatever is behind it.
  Color shown() const {
    const Color linear = subject + left;
    return Color{std::sqrt(linear.x), std::sqrt(linear.y), std::sqrt(linear.z)} - Color::all(coverage / 4);
  }
};

/// Point `i` of a lattice in the unit square, of a power of two up to 64. No straight edge runs close to
/// many.
Vec2f lattice_point(int i, int count) {
  constexpr std::array kStrides{1, 1, 1, 3, 7, 7, 19};
  const int row = (i * kStrides[std::countr_zero(static_cast<unsigned>(count))]) & (count - 1);
  return Vec2f{static_cast<float>(i) + 0.5F, static_cast<float>(row) + 0.5F} *
         (1 / static_cast<float>(count));
}

/// One thread's share of the work. It looks at the middle of each pixel, and then closely at each cell, the
/// square between four middles, that has an edge in it. The tent filter shares a cell among those four
/// pixels.
class Resolver {
 public:
  Resolver(const RenderContext& context, const ShadingCache& cache, const LightEstimates& lighting,
           const RenderSettings& settings, Picture& picture)
      : context_(context),
        cache_(cache),
        lighting_(lighting),
        settings_(settings),
        effort_(DecoupledEffort::of(settings)),
        picture_(picture),
        tracer_(context, settings, settings.seed) {}

  void resolve(Pixel tile) {
    corner_ = {tile.x * kTileSide, tile.y * kTileSide};
    if (!cache_.is_busy(tile.x, tile.y)) {
      for_each_pixel([&](Pixel pixel) { put(pixel, {.left = cache_.faint_shadow_at(centre_of(pixel))}); });
      return;
    }
    look_at_centres();
    find_edges();
    look_at_edges();
    if (effort_.is_thorough) trace_cache_misses(tracer_, cells_, rays_, visible_, lookups_, settings_.seed);
    shares_.clear();
    for (const Cell& cell : cells_) shares_.push_back(shares_of(cell));
    for_each_pixel([&](Pixel pixel) {
      put(pixel, filtered((pixel.y - corner_.y + 1) * kSide + pixel.x - corner_.x + 1));
    });
  }

 private:
  /// With a border of one pixel.
  static constexpr int kSide = kTileSide + 2;
  /// From a cell's first middle to each of its four.
  static constexpr std::array kCorners{0, 1, kSide, kSide + 1};

  static constexpr int kNoCell = -1;

  template <typename Value>
  using PerPixel = std::array<Value, size_t{kSide} * kSide>;

  static Vec2f centre_of(Pixel pixel) {
    return {static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
  }

  template <typename Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int y = corner_.y; y < std::min(corner_.y + kTileSide, settings_.size.height); ++y) {
      for (int x = corner_.x; x < std::min(corner_.x + kTileSide, settings_.size.width); ++x)
        visit(Pixel{x, y});
    }
  }

  Layers layers_of(const VisibilitySample& sample, Color estimate) const {
    const Color light = max(estimate, Color{});
    return sample.is(Sample::Seen::kSubject) ? Layers{light * sample.baseline * settings_.exposure, 1, {}}
                                             : Layers{.left = light};
  }

  void look_at_centres() {
    for (int i = 0; i < kSide * kSide; ++i)
      pixels_[i] = {corner_.x - 1 + i % kSide, corner_.y - 1 + i / kSide};
    visible_ = tracer_.look({context_.view, pixels_, {0, 1, 1}});
    for (size_t i = 0; i < visible_.size(); ++i) {
      centres_[i] =
          layers_of(visible_[i], cache_.light_at(lighting_, visible_[i], centre_of(pixels_[i])).light);
    }
  }

  /// Whether two middles are on different surfaces, or differ in colour.
  bool are_parted(int one, int other) const {
    constexpr float kSmooth = 0.7F, kSameColor = 0.02F;
    const VisibilitySample &a = visible_[one], &b = visible_[other];
    if (a.layer != b.layer || a.under_rim || b.under_rim) return true;
    return !a.is(Sample::Seen::kBackground) &&
           (max_component(abs(a.albedo - b.albedo)) > kSameColor ||
            similarity(a, b, 1 / pixel_at(context_.view, a.position)) < kSmooth);
  }

  /// For the cell with this first middle: none unless it has an edge, and then by its contrast.
  int samples_for(int first) const {
    if (!are_parted(first, first + kSide + 1) && !are_parted(first + 1, first + kSide) &&
        !are_parted(first, first + 1))
      return 0;
    Color least = Color::all(kInfinity), most = -least;
    for (const int corner : kCorners) {
      if (visible_[first + corner].under_rim) return effort_.edge_samples;
      const Color shown = centres_[first + corner].shown();
      least = min(least, shown);
      most = max(most, shown);
    }
    constexpr float kStrong = 0.2F, kClear = 0.06F, kFaint = 0.02F;
    const float contrast = max_component(most - least);
    if (contrast > kClear) return effort_.edge_samples / (contrast > kStrong ? 1 : 2);
    return effort_.is_thorough || contrast > kFaint ? effort_.edge_samples / 4 : 0;
  }

  void find_edges() {
    cells_.clear();
    cell_at_.fill(kNoCell);
    size_t first = 0;
    for (int y = 0; y + 1 < kSide; ++y) {
      for (int i = y * kSide; i + 1 < (y + 1) * kSide; ++i) {
        const int count = samples_for(i);
        if (count == 0) continue;
        cell_at_[i] = static_cast<int>(cells_.size());
        cells_.push_back({pixels_[i], first, count});
        first += count;
      }
    }
  }

  void look_at_edges() {
    rays_.clear();
    for (const Cell& cell : cells_) {
      for (int i = 0; i < cell.count; ++i) rays_.push_back(context_.view.ray(place_of(cell, i)));
    }
    visible_ = tracer_.look(rays_);
    lookups_.clear();
    for (const Cell& cell : cells_) {
      for (int i = 0; i < cell.count; ++i)
        lookups_.push_back(cache_.light_at(lighting_, visible_[cell.first + i], place_of(cell, i)));
    }
  }

  static Vec2f place_of(const Cell& cell, int sample) {
    return centre_of(cell.pixel) + lattice_point(sample, cell.count);
  }

  /// Its mean as each of its four pixels weighs it.
  std::array<Layers, 4> shares_of(const Cell& cell) const {
    std::array<Layers, 4> sums{};
    std::array<float, 4> totals{};
    for (int i = 0; i < cell.count; ++i) {
      const auto [x, y] = lattice_point(i, cell.count);
      const std::array weights{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
      const Layers layers = layers_of(visible_[cell.first + i], lookups_[cell.first + i].light);
      for (size_t k = 0; k < 4; ++k) {
        sums[k] = sums[k] + layers * weights[k];
        totals[k] += weights[k];
      }
    }
    for (size_t k = 0; k < 4; ++k) sums[k] = sums[k] * (1 / totals[k]);
    return sums;
  }

  /// Beside an edge, the other cells count as even slopes.
  Layers filtered(int number) const {
    if (std::ranges::all_of(kCorners, [&](int corner) { return cell_at_[number - corner] == kNoCell; }))
      return centres_[number];
    Layers sum;
    for (size_t k = 0; k < 4; ++k) {
      const int first = number - kCorners[k];
      const auto middle = [&](size_t flip) { return centres_[first + kCorners[k ^ flip]]; };
      sum = sum + (cell_at_[first] != kNoCell
                       ? shares_[cell_at_[first]][k]
                       : (middle(0) * 4 + (middle(1) + middle(2)) * 2 + middle(3)) * (1.0F / 9));
    }
    sum.coverage = std::min(sum.coverage, 4.0F);
    return sum * 0.25F;
  }

  void put(Pixel pixel, const Layers& layers) {
    Rgba& shown = picture_.subject.at(pixel.x, pixel.y);
    if (settings_.cut_out) {
      shown = {layers.subject, layers.coverage};
      picture_.shadow.at(pixel.x, pixel.y) =
          layers.coverage < 1 ? layers.left * (1 / (1 - layers.coverage)) : Color::all(1);
      return;
    }
    const Vec3f direction = context_.backdrop ? Vec3f{} : context_.view.ray(centre_of(pixel)).direction;
    const Color behind =
        background_of(context_.tracing.world, context_.backdrop, settings_, pixel.y, direction) *
        settings_.exposure;
    shown = {layers.subject + layers.left * behind};
  }

  const RenderContext& context_;
  const ShadingCache& cache_;
  const LightEstimates& lighting_;
  const RenderSettings& settings_;
  DecoupledEffort effort_;
  Picture& picture_;
  CameraTracer tracer_;
  Pixel corner_{};
  PerPixel<Pixel> pixels_;
  PerPixel<Layers> centres_;
  PerPixel<int> cell_at_;
  std::vector<std::array<Layers, 4>> shares_;

  std::vector<Cell> cells_;
  std::vector<Ray> rays_;
  /// Of the middles, and then of the cells' samples.
  std::span<const VisibilitySample> visible_;
  std::vector<ShadingCache::Lookup> lookups_;
};

}  // namespace

Picture resolve(const RenderContext& context, const ShadingCache& cache, const LightEstimates& lighting,
                const RenderSettings& settings) {
  Picture picture{Image<Rgba>(settings.size),
                  settings.cut_out ? Image<Color>(settings.size) : Image<Color>{}};
  const int columns = (settings.size.width + kTileSide - 1) / kTileSide;
  const int rows = (settings.size.height + kTileSide - 1) / kTileSide;
  parallel_chunks(static_cast<size_t>(columns) * rows, 16, [&](size_t begin, size_t end) {
    Resolver resolver(context, cache, lighting, settings, picture);
    for (auto i = static_cast<int>(begin); i < static_cast<int>(end); ++i)
      resolver.resolve({i % columns, i / columns});
  });
  if (settings.cut_out) fade_shadow(picture);
  return picture;
}

}  // namespace raywright
