// Which triangles reach into each strip of the picture, so that strips can be drawn apart.
#pragma once

#include "render/methods/raster/draw_list.h"

namespace raywright {

class StripBins {
 public:
  /// A strip is `rows` pixels high, and a triangle reaches `margin` pixels beyond its edges.
  StripBins(const DrawList& list, int rows, double margin);

  size_t strip_count() const { return strip_count_; }

  /// Calls `visit(drawn, corners)` in the list's order, with the corners in clip space. They are transformed
  /// afresh, which is quicker than keeping them.
  template <typename Visit>
  void for_each_triangle(size_t strip, const Visit& visit) const {
    for (const Bins& bins : batches_) {
      for (const TriangleRun& run : bins[strip]) {
        const DrawnPlacement& placement = list_.placements[run.placement];
        const Transform to_clip = list_.projection.to_clip * placement.to_world;
        for (uint32_t triangle = run.begin; triangle < run.end; ++triangle)
          visit(DrawnTriangle{run.placement, triangle}, placement.mesh->points(triangle, to_clip));
      }
    }
  }

 private:
  struct TriangleRun {
    uint32_t placement, begin, end;
  };

  /// One for each strip.
  using Bins = std::vector<std::vector<TriangleRun>>;

  void sort_into(Bins& bins, const TriangleRun& run) const;
  void add_to(Bins& bins, const TriangleRun& run, Vec2d extent) const;

  const DrawList& list_;
  int rows_;
  double margin_;
  size_t strip_count_;
  /// One for each task's share of the triangles.
  std::vector<Bins> batches_;
};

}  // namespace raywright
