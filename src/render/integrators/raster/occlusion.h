// Skipping what is hidden (Greene, Kass and Miller 1993, "Hierarchical Z-buffer visibility"). A strip is
// drawn roughly from front to back, and a run that lies behind all that its cells show so far is left out.
#pragma once

#include <functional>

#include "render/integrators/raster/bins.h"
#include "render/integrators/raster/zbuffer.h"

namespace raywright {

class OcclusionCuller {
 public:
  OcclusionCuller(const Strip& strip, const DepthBuffer& depths) : strip_(strip), depths_(depths) {}

  /// Calls `draw`, which must draw into the depth buffer, with some of the runs at a time.
  void draw_unhidden(std::span<const TriangleRun> runs,
                     const std::function<void(std::span<const TriangleRun>)>& draw);

 private:
  void sort_front_to_back(std::span<const TriangleRun> runs);
  void find_farthest();
  bool is_hidden(const TriangleRun& run) const;

  const Strip& strip_;
  const DepthBuffer& depths_;
  std::vector<TriangleRun> sorted_, unhidden_;
  /// The least nearness of the samples in each cell.
  std::vector<float> farthest_;
};

}  // namespace raywright
