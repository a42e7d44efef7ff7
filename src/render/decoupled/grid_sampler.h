// Spends the paths for a grid's points where they do most good.
#pragma once

#include "render/decoupled/atrous_filter.h"
#include "render/decoupled/camera_tracer.h"
#include "render/decoupled/effort.h"

namespace raywright {

class GridSampler {
 public:
  /// Finds the grid's points, and takes the first paths of each. There is a tracer for each thread.
  GridSampler(ShadingGrid& grid, std::span<CameraTracer> tracers, const DecoupledEffort& effort,
              LightEstimates& traced);

  /// Takes the rest, by the noise that smoothing has left in the first.
  void finish(const LightEstimates& smoothed, float exposure);

 private:
  struct Point {
    /// In the grid's view.
    Pixel place{};
    Sample::Seen seen = Sample::Seen::kBackground;
    Color baseline{};
    LightSum sum{};
  };

  void look(std::span<const Pixel> tiles, std::span<Point> points);
  /// For the points that are on a surface and `chosen` by their place in the list.
  void trace(std::span<Point> points, Round round, const std::function<bool(size_t)>& chosen);
  void estimate(std::span<const Point> points);
  /// How many more paths each point of each quad is to have: none, or a power of two.
  std::vector<int> share_out(std::span<const float> needs) const;

  ShadingGrid& grid_;
  std::span<CameraTracer> tracers_;
  DecoupledEffort effort_;
  LightEstimates& traced_;
  /// Tile by tile.
  std::vector<Point> points_;
};

}  // namespace raywright
