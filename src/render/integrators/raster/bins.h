// Which triangles reach into each strip of the picture, so that strips can be drawn apart.
#pragma once

#include <utility>

#include "render/integrators/raster/draw_list.h"

namespace raywright {

/// Pixel columns are grouped into cells, over which a strip tells what is hidden.
inline constexpr int kColumnsInCell = 4;

/// Triangles that follow one another in a placement, and lie close together in the picture.
struct TriangleRun {
  uint32_t placement, begin, end;
  /// No part of them has a greater nearness (see NearnessPlane), or lies outside these cells.
  float nearness;
  uint16_t first_cell, last_cell;
};

class StripBins {
 public:
  /// A strip is `rows` pixels high, and a triangle reaches `margin` pixels beyond its edges.
  StripBins(const DrawList& list, int rows, double margin);

  size_t strip_count() const { return strip_count_; }

  /// Sets `runs` to the strip's, in the list's order.
  void gather(size_t strip, std::vector<TriangleRun>& runs) const;

  /// Calls `visit(drawn, corners)`, with the corners in clip space. They are transformed afresh, which is
  /// quicker than keeping them.
  template <typename Visit>
  void for_each_triangle(std::span<const TriangleRun> runs, const Visit& visit) const {
    constexpr size_t kPrefetched = 64;
    uint32_t transformed = kNone;
    Transform to_clip;
    for (size_t i = 0; i < runs.size(); ++i) {
      for (size_t j = i; i % kPrefetched == 0 && j < std::min(i + kPrefetched, runs.size()); ++j)
        list_.prefetch({runs[j].placement, runs[j].begin});
      const TriangleRun& run = runs[i];
      const DrawnPlacement& placement = list_.placements[run.placement];
      if (std::exchange(transformed, run.placement) != run.placement)
        to_clip = list_.projection.to_clip * placement.to_world;
      for (uint32_t triangle = run.begin; triangle < run.end; ++triangle)
        visit(DrawnTriangle{run.placement, triangle}, placement.mesh->points(triangle, to_clip));
    }
  }

 private:
  /// One task's share of the triangles.
  struct Batch {
    /// Those of each strip in turn.
    std::vector<TriangleRun> runs;
    /// Where each strip's start, and then their count.
    std::vector<size_t> starts;
  };

  /// One for each strip.
  using Bins = std::vector<std::vector<TriangleRun>>;

  void sort_into(Bins& bins, uint32_t placement, uint32_t begin, uint32_t end) const;
  void add_to(Bins& bins, uint32_t placement, uint32_t begin, uint32_t end, const Footprint& footprint) const;

  const DrawList& list_;
  int rows_;
  double margin_;
  size_t strip_count_;
  std::vector<Batch> batches_;
};

}  // namespace raywright
