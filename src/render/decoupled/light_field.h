// The light on what one camera sees, known at a grid of points.
#pragma once

#include "render/decoupled/spot.h"

namespace raywright {

/// The picture is worked on in squares of this many pixels a side.
inline constexpr int kTileSide = 16;

struct LightPoint {
  Vec3f position{}, normal{};
  /// On the subject, radiance over the spot's tint. On a shadow catcher, the share of the light that is left.
  Color light{};
  /// Of that estimate's luminance.
  float variance = 0;
  Sample::Seen seen = Sample::Seen::kBackground;

  float kinship_with(const Spot& spot, float span) const {
    return seen == spot.seen ? kinship(spot, position, normal, span) : 0;
  }
};

class LightField {
 public:
  /// Traces its paths.
  LightField(const Shot& shot, const RenderSettings& settings, uint32_t seed);

  /// The same with less noise, from the same points in frames that lie equally far before and after. The
  /// light's steady change cancels between the two.
  struct Pair {
    const LightField *before, *after;
    float weight;
  };
  LightField with_neighbours(std::span<const Pair> pairs) const;

  /// Averages points that are akin and whose light differs no more than their noise explains, over ever wider
  /// steps (Dammertz et al. 2010; Schied et al. 2017).
  void smooth(int passes);

  /// Whether the tile has the subject or a clear shadow in or near it. The rest is plain backdrop.
  bool is_busy(int column, int row) const { return busy_.at(column, row) != 0; }

  /// For a spot at a place in the picture, in pixels.
  Color light_at(const Spot& spot, Vec2f place) const;
  /// The share of the light that is left on plain backdrop.
  Color faint_shadow_at(Vec2f place) const { return faint_at(place).color; }

 private:
  class Worker;

  void find_busy_tiles(std::vector<Worker>& workers);
  void light_points(std::vector<Worker>& workers);
  /// Calls `visit(x, y)` for the places in `points_` of the busy tiles, in parallel.
  void for_each_point(const std::function<void(int x, int y)>& visit) const;
  /// Null outside the grid.
  const LightPoint* point_at(int x, int y) const {
    return x >= 0 && y >= 0 && x < points_.size.width && y < points_.size.height ? &points_.at(x, y)
                                                                                 : nullptr;
  }
  /// From a place in the picture to one in `points_`.
  Vec2f on_grid(Vec2f place) const {
    return place * (1 / static_cast<float>(effort_.stride)) -
           Vec2f{static_cast<float>(corner_.x) + 0.5F, static_cast<float>(corner_.y) + 0.5F};
  }
  const LightPoint* kin_of(const Spot& spot) const;
  /// How far apart the grid's points are around a position.
  float spacing_at(Vec3f position) const {
    return view_.pixel * static_cast<float>(effort_.stride) *
           (view_.orthographic ? 1 : dot(view_.eye - position, view_.axes.z));
  }
  Color light_from_grid(const Spot& spot, Vec2f place) const;
  Rgba faint_at(Vec2f place) const;

  View view_;
  DecoupledEffort effort_;
  Image<uint8_t> busy_;
  std::vector<Pixel> busy_tiles_;
  /// For each tile. Alpha is 1 where the grid is to be used instead.
  Image<Rgba> faint_;
  /// Only around the busy tiles, from this point of the whole grid.
  Pixel corner_{};
  Image<LightPoint> points_;
};

}  // namespace raywright
