// The points of one view at which light is found.
#pragma once

#include "base/parallel.h"
#include "render/camera_rays.h"
#include "render/decoupled/soa_array.h"
#include "render/decoupled/visibility_sample.h"

namespace raywright {

/// The picture is worked on in squares of this many pixels a side.
inline constexpr int kTileSide = 16;

/// Its points are numbered by rows. Only those of some tiles are used; the rest are on no surface.
class ShadingGrid {
 public:
  /// This many unused points lie all round, so that near neighbours need no check.
  static constexpr int kMargin = 16;

  /// The pixels of `view` are the points, and a tile has `tile_side` of them a side. The tiles are in rows.
  ShadingGrid(const View& view, int tile_side, std::vector<Pixel> tiles)
      : view(view), tile_side(tile_side), tiles(std::move(tiles)) {
    if (this->tiles.empty()) return;
    const auto [left, right] = std::ranges::minmax(this->tiles, {}, &Pixel::x);
    corner_ = {left.x * tile_side - kMargin, this->tiles.front().y * tile_side - kMargin};
    size_ = {(right.x + 1) * tile_side + kMargin - corner_.x,
             (this->tiles.back().y + 1) * tile_side + kMargin - corner_.y};
    points = SoaArray<ShadingPoint>(count());
  }

  size_t count() const { return size_.area(); }
  /// What it adds to a point's number to go so many columns and rows.
  ptrdiff_t step(Pixel by) const { return ptrdiff_t{by.y} * size_.width + by.x; }
  size_t number_of(Pixel point) const { return step({point.x - corner_.x, point.y - corner_.y}); }

  /// Calls `visit(first)` for each row of each tile, in parallel.
  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    constexpr size_t kTilesPerTask = 32;
    parallel_chunks(tiles.size(), kTilesPerTask, [&](size_t begin, size_t end) {
      for (int y = 0; y < tile_side; ++y) {
        for (size_t i = begin; i < end; ++i)
          visit(number_of({tiles[i].x * tile_side, tiles[i].y * tile_side + y}));
      }
    });
  }

  /// Where a place in the view lies among the four points around it.
  struct Between {
    size_t first;
    Vec2f past;
  };

  /// Nothing if it is not well within the grid.
  std::optional<Between> between(Vec2f place) const {
    constexpr int kRim = kMargin / 2;
    const Vec2f at{place.x - 0.5F - static_cast<float>(corner_.x),
                   place.y - 0.5F - static_cast<float>(corner_.y)};
    if (!(at.x > kRim && at.y > kRim && at.x < static_cast<float>(size_.width - kRim) &&
          at.y < static_cast<float>(size_.height - kRim)))
      return std::nullopt;
    const Pixel first{static_cast<int>(at.x), static_cast<int>(at.y)};
    return Between{static_cast<size_t>(step(first)),
                   {at.x - static_cast<float>(first.x), at.y - static_cast<float>(first.y)}};
  }

  /// Calls `visit(number, weight)` for the four, by their nearness and their similarity with the point there.
  template <typename Visit>
  void for_each_similar(const ShadingPoint& shading_point, Between place, const Visit& visit) const {
    const float closeness = 1 / pixel_at(view, shading_point.position);
    const auto around = points.pairs(place.first, place.first + step({0, 1}));
    const auto [x, y] = place.past;
    std::array weights{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
    // Left as a loop, it is vectorised.
#pragma GCC unroll 1
    for (int i = 0; i < 4; ++i) weights[i] *= similarity(shading_point, around[i], closeness);
    for (int i = 0; i < 4; ++i) {
      if (weights[i] > 0) visit(place.first + step({i % 2, i / 2}), weights[i]);
    }
  }

  View view;
  int tile_side;
  std::vector<Pixel> tiles;
  SoaArray<ShadingPoint> points;

 private:
  Pixel corner_{};
  Size size_;
};

}  // namespace raywright
