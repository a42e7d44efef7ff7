// The light on what one camera sees, known at a grid of points.
#pragma once

#include "render/decoupled/effort.h"
#include "render/decoupled/light_filter.h"
#include "render/decoupled/scout.h"

namespace raywright {

class LightField {
 public:
  /// Traces its paths.
  LightField(const Shot& shot, const RenderSettings& settings, uint32_t seed);
  LightField(const LightField&) = delete;
  LightField& operator=(const LightField&) = delete;
  ~LightField() = default;

  /// Frames that lie equally far before and after this one. The light's steady change cancels between them.
  struct Pair {
    const LightField &before, &after;
  };
  /// Its light without the noise, with help from the same points in other frames, the nearest first.
  Lighting settled(std::span<const Pair> pairs) const;

  /// Whether the tile has the subject or a clear shadow in or near it. The rest is plain backdrop.
  bool is_busy(int column, int row) const { return busy_.at(column, row) != 0; }

  struct Reading {
    Color light;
    /// Whether no point nearby is like the spot, so that the light is only a guess.
    bool stray = false;
  };
  /// For a spot at a place in the picture, in pixels.
  Reading light_at(const Lighting& lighting, const Spot& spot, Vec2f place) const;
  /// The share of the light that is left on plain backdrop.
  Color faint_shadow_at(Vec2f place) const { return faint_at(place).color; }

 private:
  std::vector<Pixel> find_busy_tiles(const View& view, std::span<Scout> scouts);
  /// What was traced at a site, if that is in view.
  std::optional<LightEstimate> lend(const Site& site) const;
  LightEstimate with_loans(size_t point, std::span<const Pair> pairs) const;
  Reading light_from_grid(const Lighting& lighting, const Site& site, Vec2f place) const;
  Reading light_of_likest(const Lighting& lighting, const Site& site, size_t near) const;
  Rgba faint_at(Vec2f place) const;

  DecoupledEffort effort_;
  Image<uint8_t> busy_;
  /// For each tile. Alpha is 1 where the grid is to be used instead.
  Image<Rgba> faint_;
  std::optional<LightGrid> grid_;
  std::optional<LightFilter> filter_;
  Lighting traced_;
};

}  // namespace raywright
