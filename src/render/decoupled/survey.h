// Spends the paths for a grid's points where they do most good.
#pragma once

#include "render/decoupled/effort.h"
#include "render/decoupled/light_filter.h"
#include "render/decoupled/scout.h"

namespace raywright {

class Survey {
 public:
  /// Finds the grid's sites, and takes the first paths of each. There is a scout for each thread.
  Survey(LightGrid& grid, std::span<Scout> scouts, const DecoupledEffort& effort, Lighting& traced);

  /// Takes the rest, by the noise that smoothing has left in the first.
  void finish(const Lighting& smoothed, float exposure);

 private:
  struct Point {
    /// In the grid's view.
    Pixel place{};
    Sample::Seen seen = Sample::Seen::kBackground;
    Color tint{};
    LightSum sum{};
  };

  void look(std::span<const Pixel> tiles, std::span<Point> points);
  /// For the points that are on a surface and `chosen` by their place in the list.
  void trace(std::span<Point> points, Round round, const std::function<bool(size_t)>& chosen);
  void estimate(std::span<const Point> points);
  /// How many more paths each point of each quad is to have: none, or a power of two.
  std::vector<int> share_out(std::span<const float> needs) const;

  LightGrid& grid_;
  std::span<Scout> scouts_;
  DecoupledEffort effort_;
  Lighting& traced_;
  /// Tile by tile.
  std::vector<Point> points_;
};

}  // namespace raywright
