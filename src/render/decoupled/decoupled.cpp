#include "render/decoupled/decoupled.h"

#include "base/parallel.h"
#include "render/block_sampler.h"

namespace raywright {
namespace {

/// A pixel's layers, or their sums.
struct Layers {
  Color subject{};
  float coverage = 0;
  /// The share of the background's light that is left, where the subject does not cover it.
  Color left{};

  Layers& operator+=(const Layers& other) {
    return *this = {subject + other.subject, coverage + other.coverage, left + other.left};
  }
};

/// One thread's share of the work.
class Painter {
 public:
  Painter(const Shot& shot, const LightField& field, const RenderSettings& settings, Picture& picture)
      : shot_(shot), field_(field), settings_(settings), picture_(picture), spotter_(shot) {}

  void paint(Pixel tile) {
    corner_ = {tile.x * kTileSide, tile.y * kTileSide};
    if (!field_.is_busy(tile.x, tile.y)) {
      for_each_pixel([&](Pixel pixel) { put(pixel, {.left = field_.faint_shadow_at(centre_of(pixel))}, 1); });
      return;
    }
    look_at_centres();
    // An edge gets samples by its contrast.
    constexpr std::array kContrasts{0.2F, 0.06F, 0.02F};
    std::array<std::vector<Pixel>, kContrasts.size()> edges;
    for_each_pixel([&](Pixel pixel) {
      const auto rank = std::ranges::count_if(
          kContrasts, [contrast = contrast_at(pixel)](float least) { return contrast < least; });
      if (rank < std::ssize(edges)) {
        edges[rank].push_back(pixel);
      } else {
        put(pixel, centres_[number_of(pixel)], 1);
      }
    });
    for (size_t rank = 0; rank < edges.size(); ++rank)
      smooth_edges(edges[rank], settings_.decoupled->edge_samples >> rank);
  }

 private:
  /// With a border of one pixel.
  static constexpr int kSide = kTileSide + 2;

  static Vec2f centre_of(Pixel pixel) {
    return {static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F};
  }
  int number_of(Pixel pixel) const { return (pixel.y - corner_.y + 1) * kSide + pixel.x - corner_.x + 1; }

  template <typename Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int y = corner_.y; y < std::min(corner_.y + kTileSide, settings_.size.height); ++y) {
      for (int x = corner_.x; x < std::min(corner_.x + kTileSide, settings_.size.width); ++x)
        visit(Pixel{x, y});
    }
  }

  Layers layers_of(const Spot& spot, Vec2f place) const {
    const Color light = field_.light_at(spot, place);
    return spot.seen == Sample::Seen::kSubject ? Layers{light * spot.tint * settings_.exposure, 1, {}}
                                               : Layers{.left = light};
  }

  void look_at_centres() {
    pixels_.clear();
    for (int i = 0; i < kSide * kSide; ++i)
      pixels_.push_back({corner_.x - 1 + i % kSide, corner_.y - 1 + i / kSide});
    const std::span<const Spot> spots = spotter_.look({shot_.view, pixels_, {0, 1, 1}});
    for (size_t i = 0; i < spots.size(); ++i) {
      const Layers& layers = centres_[i] = layers_of(spots[i], centre_of(pixels_[i]));
      const Color linear = layers.subject + layers.left;
      // Roughly as a display shows it. The subject's outline counts whatever is behind it.
      shown_[i] = Color{std::sqrt(linear.x), std::sqrt(linear.y), std::sqrt(linear.z)} -
                  Color::all(4 * layers.coverage);
    }
  }

  /// An even slope needs no more samples, so it is taken away.
  float contrast_at(Pixel pixel) const {
    const int i = number_of(pixel);
    Color most;
    for (const int step : {1, kSide})
      most = max(most, abs(shown_[i - step] + shown_[i + step] - shown_[i] * 2));
    for (const int step : {kSide - 1, kSide + 1})
      most = max(most, abs(shown_[i - step] + shown_[i + step] - shown_[i] * 2) * 0.4F);
    return max_component(most);
  }

  void smooth_edges(std::span<const Pixel> edges, int samples) {
    if (edges.empty()) return;
    const std::span<const Spot> spots =
        spotter_.look({shot_.view, edges, {0, samples}, settings_.seed, settings_.decoupled->box_filter});
    for (size_t i = 0; i < edges.size(); ++i) {
      Layers sum;
      for (const Spot& spot : spots.subspan(i * samples, samples)) {
        const auto seen = shot_.view.sight(spot.position, {});
        sum += layers_of(spot, seen ? seen->place : centre_of(edges[i]));
      }
      put(edges[i], sum, static_cast<float>(samples));
    }
  }

  void put(Pixel pixel, const Layers& sum, float samples) {
    Rgba& shown = picture_.subject.at(pixel.x, pixel.y);
    if (settings_.cut_out) {
      shown = Rgba{sum.subject, sum.coverage} * (1 / samples);
      picture_.shadow.at(pixel.x, pixel.y) =
          sum.coverage < samples ? sum.left * (1 / (samples - sum.coverage)) : Color::all(1);
      return;
    }
    const Vec3f direction = shot_.backdrop ? Vec3f{} : shot_.view.ray(centre_of(pixel)).direction;
    const Color behind = background_of(shot_.tracing.world, shot_.backdrop, settings_, pixel.y, direction) *
                         settings_.exposure;
    shown = {(sum.subject + sum.left * behind) * (1 / samples)};
  }

  const Shot& shot_;
  const LightField& field_;
  const RenderSettings& settings_;
  Picture& picture_;
  Spotter spotter_;
  Pixel corner_{};
  std::vector<Pixel> pixels_;
  std::array<Layers, size_t{kSide} * kSide> centres_;
  std::array<Color, size_t{kSide} * kSide> shown_;
};

}  // namespace

bool suits_decoupling(const Shot& shot) {
  constexpr float kRoughEnough = 0.3F;
  const World& world = shot.tracing.world;
  const auto is_dull = [](const WorldMaterial& material) {
    return material.is_plain && (material.kind == Material::Kind::kDiffuse ||
                                 (material.metallic == 0 && material.roughness >= kRoughEnough &&
                                  !material.has_map(kRoughnessMap)));
  };
  return shot.view.lens_radius == 0 && world.environment.is_soft() && world.suns.lights.empty() &&
         world.lamps.lamps.empty() && std::ranges::all_of(world.materials, is_dull);
}

Picture paint(const Shot& shot, const LightField& field, const RenderSettings& settings) {
  Picture picture{Image<Rgba>(settings.size),
                  settings.cut_out ? Image<Color>(settings.size) : Image<Color>{}};
  const int columns = (settings.size.width + kTileSide - 1) / kTileSide;
  const int rows = (settings.size.height + kTileSide - 1) / kTileSide;
  parallel_chunks(static_cast<size_t>(columns) * rows, 16, [&](size_t begin, size_t end) {
    Painter painter(shot, field, settings, picture);
    for (auto i = static_cast<int>(begin); i < static_cast<int>(end); ++i)
      painter.paint({i % columns, i / columns});
  });
  if (settings.cut_out) fade_shadow(picture.shadow);
  return picture;
}

}  // namespace raywright
